#include "local_server.hpp"

#include <fstream>

namespace ambit::cli {
namespace {

std::filesystem::path port_file(const ListenConfig& listen) {
    return listen.state_dir / "server.port";
}

Error not_started(const std::filesystem::path& missing) {
    return {Errc::network, "cannot read " + missing.string() + "; is `ambit serve` running?"};
}

Status write_port(const std::filesystem::path& file, std::uint16_t port) {
    if (std::ofstream(file) << port << '\n' << std::flush) return {};
    return Error{Errc::bad_config, "cannot write " + file.string()};
}

}  // namespace

Status publish_ports(const ListenConfig& listen, const ServerHost& host) {
    if (listen.port == 0) {
        if (Status written = write_port(port_file(listen), host.port()); !written) return written;
    }
    if (!listen.network_peer || listen.http_port != 0) return {};
    return write_port(listen.state_dir / "http.port", host.http_port());
}

Result<ConnectConfig> find_server(const ListenConfig& listen) {
    ConnectConfig server{.host = listen.host, .port = listen.port, .pin_file = listen.pin_file()};
    if (listen.host == "0.0.0.0") server.host = "127.0.0.1";
    if (listen.host == "::") server.host = "::1";
    if (!std::ifstream(server.pin_file)) return not_started(server.pin_file);
    if (listen.port == 0 && !(std::ifstream(port_file(listen)) >> server.port)) {
        return not_started(port_file(listen));
    }
    return server;
}

}  // namespace ambit::cli

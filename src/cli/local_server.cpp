#include "local_server.hpp"

#include <fstream>

#include "write_file.hpp"

namespace ambit::cli {
namespace {

std::filesystem::path port_file(const ListenConfig& listen) {
    return listen.state_dir / "server.port";
}

Error not_started(const std::filesystem::path& missing) {
    return {Errc::network, "cannot read " + missing.string() + "; is `ambit serve` running?"};
}

}  // namespace

Status publish_ports(const ListenConfig& listen, const ServerHost& host) {
    Status written = write_file(port_file(listen), std::to_string(host.port()) + "\n");
    if (!written) return written;
    return write_file(listen.state_dir / "http.port", std::to_string(host.http_port()) + "\n");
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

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

}  // namespace

Status publish_port(const ListenConfig& listen, std::uint16_t port) {
    if (listen.port != 0 || std::ofstream(port_file(listen)) << port << '\n' << std::flush)
        return {};
    return Error{Errc::bad_config, "cannot write " + port_file(listen).string()};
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

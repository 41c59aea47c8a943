#include "../node_runtime.hpp"

namespace ambit::cli {

Error hand_over_to_node(const ServeOptions& /*options*/) {
    return {Errc::bad_config,
            "server.toml lists resources, and scripts do not run on Windows, for which there is no "
            "Node addon; serve this game with the Linux build of ambit"};
}

}  // namespace ambit::cli

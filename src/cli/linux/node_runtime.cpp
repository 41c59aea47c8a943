#include "../node_runtime.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "../sdk.hpp"

namespace ambit::cli {

Error hand_over_to_node(const ServeOptions& options) {
    if (!options.trace.empty() || options.vehicles > 0) {
        return {Errc::bad_config,
                "--trace and --vehicles are for a server without resources, and this one has some"};
    }
    const std::filesystem::path entry = sdk_dir() / "node/dist/main.js";
    if (!std::filesystem::exists(entry)) {
        return {Errc::bad_config,
                fmt::format("resources need {}, which scripts/build makes", entry.string())};
    }

    const char* chosen = std::getenv("AMBIT_NODE");
    // Resources are loaded as vm modules, and their imports are resolved by Node's own rules.
    std::vector<std::string> command{chosen != nullptr && *chosen != '\0' ? chosen : "node",
                                     "--experimental-vm-modules",
                                     "--experimental-import-meta-resolve"};
    if (!options.inspect.empty()) command.push_back("--inspect=" + options.inspect);
    command.push_back(entry);
    if (options.watch) command.emplace_back("--watch");
    if (options.verbose) command.emplace_back("--verbose");
    command.insert(command.end(), {"--", options.dir});

    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    setenv("AMBIT_BUILD", build_dir().c_str(), 1);
    execvp(words.front(), words.data());
    return {Errc::bad_config,
            fmt::format("resources need Node.js, but {:?} cannot be run: {}. Install it, or set "
                        "AMBIT_NODE to its path",
                        command.front(), std::strerror(errno))};
}

}  // namespace ambit::cli

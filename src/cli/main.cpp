// The `ambit` command: its arguments and its exit code.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "bots.hpp"
#include "interrupt.hpp"
#include "serve.hpp"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// CLI11's own range check lets NaN through.
std::string check_seconds(const std::string& text) {
    return std::strtod(text.c_str(), nullptr) > 0 ? "" : "must be a number above 0";
}

CLI::App* add_serve(CLI::App& app, ambit::cli::ServeOptions& options) {
    CLI::App* serve = app.add_subcommand("serve", "Run the server that DIR/server.toml describes");
    serve->add_option("DIR", options.dir, "The folder that holds server.toml")->required();
    CLI::Option* trace =
        serve->add_option("--trace", options.trace, "Replay recorded motion as entities, in a loop")
            ->option_text("FILE.csv");
    serve->add_option("--trace-class", options.trace_class, "The class of those entities")
        ->option_text("NAME")
        ->needs(trace);
    serve->add_flag("-v,--verbose", options.verbose, "Log every join, leave and refused update");
    return serve;
}

void add_bots(CLI::App& app, ambit::cli::BotsOptions& options) {
    CLI::App* bots = app.add_subcommand("bots", "Connect walking clients to the server of DIR");
    bots->add_option("DIR", options.dir, "The folder that holds server.toml")->required();
    bots->add_option("--count", options.count, "How many clients; 1 by default")
        ->option_text("N")
        ->check(CLI::Range(1, 65'534));
    bots->add_option("--seconds", options.seconds,
                     "How long to measure once all have joined; until Ctrl-C by default")
        ->option_text("S")
        ->check(check_seconds);
    bots->add_flag("--json", options.json, "Print the result as JSON");
}

int run(int argc, char** argv) {
    CLI::App app("Ambit, a state replication engine for multiplayer games", "ambit");
    app.set_version_flag("--version", "ambit " AMBIT_VERSION);
    app.require_subcommand(0, 1);
    ambit::cli::ServeOptions serve_options;
    ambit::cli::BotsOptions bots_options;
    const CLI::App* serve = add_serve(app, serve_options);
    add_bots(app, bots_options);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_usage;
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return exit_usage;
    }

    ambit::cli::catch_interrupts();
    const ambit::Status status =
        serve->parsed() ? ambit::cli::serve(serve_options) : ambit::cli::run_bots(bots_options);
    if (status) return 0;
    fmt::print(stderr, "ambit: {}\n", status.error().message);
    return exit_failure;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ambit: %s\n", error.what());
        return exit_failure;
    }
}

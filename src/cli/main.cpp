// The `ambit` command: its arguments and its exit code.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "bots.hpp"
#include "cluster_commands.hpp"
#include "exit_codes.hpp"
#include "interrupt.hpp"
#include "new_game.hpp"
#include "process.hpp"
#include "schema_commands.hpp"
#include "serve.hpp"
#include "token_command.hpp"

namespace {

using ambit::cli::exit_failure;
using ambit::cli::exit_usage;

/// CLI11's own range check lets NaN through.
std::string check_seconds(const std::string& text) {
    return std::strtod(text.c_str(), nullptr) > 0 ? "" : "must be a number above 0";
}

CLI::App* add_serve(CLI::App& app, ambit::cli::ServeOptions& options) {
    CLI::App* serve = app.add_subcommand("serve", "Run the server that DIR/server.toml describes");
    serve->add_option("DIR", options.dir, "The folder that holds server.toml; . by default");
    serve->add_flag("--watch", options.watch, "Restart a resource when its files change");
    serve->add_flag("--inspect{9229}", options.inspect,
                    "Open Node's debugger, on port 9229 or at --inspect=[HOST:]PORT");
    CLI::Option* trace =
        serve->add_option("--trace", options.trace, "Replay recorded motion as entities, in a loop")
            ->option_text("FILE.csv");
    serve->add_option("--trace-class", options.trace_class, "The class of those entities")
        ->option_text("NAME")
        ->needs(trace);
    serve->add_option("--vehicles", options.vehicles, "Park vehicles that players may get into")
        ->option_text("N")
        ->check(CLI::Range(0, 1'000'000));
    serve->add_flag("-v,--verbose", options.verbose, "Log every join, leave, seating and refusal");
    return serve;
}

void add_bots(CLI::App& app, ambit::cli::BotsOptions& options) {
    CLI::App* bots =
        app.add_subcommand("bots", "Connect clients that walk and drive to the server of DIR");
    bots->add_option("DIR", options.dir, "The folder that holds server.toml")->required();
    bots->add_option("--count", options.count, "How many clients; 1 by default")
        ->option_text("N")
        ->check(CLI::Range(1, 65'534));
    bots->add_option("--seconds", options.seconds,
                     "How long to measure once all have joined; until Ctrl-C by default")
        ->option_text("S")
        ->check(check_seconds);
    bots->add_option_function<std::pair<float, float>>(
            "--streets",
            [&options](std::pair<float, float> sizes) {
                const auto [spacing, width] = sizes;
                if (width < 1 || spacing <= width || !std::isfinite(spacing + width)) {
                    throw CLI::ValidationError("--streets", "needs 1 <= WIDTH < SPACING");
                }
                options.streets = {spacing, width};
            },
            "Keep to a grid of streets, so far apart and so wide")
        ->option_text("SPACING,WIDTH")
        ->delimiter(',');
    bots->add_option("--tokens", options.tokens,
                     "A token for each bot, one a line; by default they are signed with the secret")
        ->option_text("FILE");
    bots->add_flag("--json", options.json, "Print the result as JSON");
}

CLI::App* add_token(CLI::App& app, ambit::cli::TokenOptions& options) {
    CLI::App* token = app.add_subcommand("token", "Print a token for the server of DIR");
    token->add_option("DIR", options.dir, "The folder that holds server.toml; . by default");
    CLI::Option* new_key = token->add_flag("--new-key", options.new_key,
                                           "Instead, make the secret that tokenKeyFile names");
    token->add_option("--subject", options.subject, "Whom it is for; developer by default")
        ->option_text("NAME")
        ->excludes(new_key);
    token->add_option("--seconds", options.seconds, "How long it lasts; 3600 by default")
        ->option_text("S")
        ->check(CLI::Range(1, 1'000'000'000))
        ->excludes(new_key);
    token->add_option("--claims", options.claims, "More claims, as a JSON object")
        ->option_text("JSON")
        ->excludes(new_key);
    return token;
}

/// Gives `status` and `drain`.
std::pair<CLI::App*, CLI::App*> add_cluster(CLI::App& app, ambit::cli::ClusterOptions& options) {
    CLI::App* cluster =
        app.add_subcommand("cluster", "Look after a cluster")->require_subcommand(1);
    CLI::App* status = cluster->add_subcommand("status", "List its servers, matches and players");
    status->add_flag("--json", options.json, "Print them as JSON");
    CLI::App* drain =
        cluster->add_subcommand("drain", "Let a server's matches finish, and place no more there");
    drain->add_option("NAME", options.server, "The server's name or address")->required();
    drain->add_flag("--undo", options.undo, "Instead, let it have new matches again");
    for (CLI::App* command : {status, drain}) {
        CLI::Option* dir = command->add_option("DIR", options.dir,
                                               "The folder of any of its servers; . by default");
        command->add_option("--url", options.url, "Instead, the URL of its NATS")
            ->option_text("URL")
            ->excludes(dir);
    }
    return {status, drain};
}

/// `ambit schema` and the commands under it.
class SchemaCommand {
public:
    explicit SchemaCommand(CLI::App& app)
        : schema_(app.add_subcommand("schema", "Work with a schema.toml")->require_subcommand(1)),
          hash_(schema_->add_subcommand("hash", "Print the hash of each layout of each class")),
          check_(schema_->add_subcommand(
              "check", "Say whether a server on NEW admits clients built on OLD")) {
        hash_->add_option("FILE", file_, "The schema")->required();
        check_->add_option("OLD", file_, "The schema of the released clients")->required();
        check_->add_option("NEW", new_file_, "The schema of the next server")->required();

        CLI::App* gen =
            schema_->add_subcommand("gen", "Write code with the schema and its typed handles");
        gen->add_option("FILE", gen_.file, "The schema")->required();
        gen->add_option("--lang", gen_.language, "The language to write")
            ->required()
            ->check(CLI::IsMember(ambit::cli::gen_languages()));
        gen->add_option("-o,--output", gen_.output, "Where to write; standard output by default")
            ->option_text("OUT");
        gen->add_option("--namespace", gen_.name_space,
                        "For C++ and C#: where to declare it all; game or Game by default")
            ->option_text("N");
    }

    bool parsed() const { return schema_->parsed(); }
    int run() const {
        if (hash_->parsed()) return ambit::cli::print_schema_hashes(file_);
        if (check_->parsed()) return ambit::cli::check_schema_evolution(file_, new_file_);
        return ambit::cli::generate_schema_code(gen_);
    }

private:
    CLI::App* schema_;
    CLI::App* hash_;
    CLI::App* check_;
    std::string file_, new_file_;
    ambit::cli::GenOptions gen_;
};

int exit_code_of(const ambit::Status& status) {
    if (status) return 0;
    fmt::print(stderr, "ambit: {}\n", status.error().message);
    return exit_failure;
}

int run(int argc, char** argv) {
    CLI::App app("Ambit, a state replication engine for multiplayer games", "ambit");
    // A path may start with a slash on Windows too.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", "ambit " AMBIT_VERSION);
    app.require_subcommand(0, 1);
    ambit::cli::ServeOptions serve_options;
    ambit::cli::BotsOptions bots_options;
    ambit::cli::TokenOptions token_options;
    ambit::cli::ClusterOptions cluster_options;
    std::string new_dir;
    CLI::App* create = app.add_subcommand("new", "Write a small working game into DIR");
    create->add_option("DIR", new_dir, "A new or empty folder")
        ->required()
        ->check([](const std::string& dir) { return dir.empty() ? "must not be empty" : ""; });
    const CLI::App* serve = add_serve(app, serve_options);
    add_bots(app, bots_options);
    const CLI::App* token = add_token(app, token_options);
    const auto [status, drain] = add_cluster(app, cluster_options);
    SchemaCommand schema(app);  // Not const: parsing writes to it.
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_usage;
    }
    if (app.get_subcommands().empty()) {
        fmt::print(stderr, "{}", app.help());
        return exit_usage;
    }
    if (schema.parsed()) return schema.run();
    if (create->parsed()) return exit_code_of(ambit::cli::create_game(argv[0], new_dir));
    if (serve->parsed()) return exit_code_of(ambit::cli::serve(serve_options));
    if (token->parsed()) return exit_code_of(ambit::cli::run_token(token_options));
    if (status->parsed()) return exit_code_of(ambit::cli::print_cluster_status(cluster_options));
    if (drain->parsed()) return exit_code_of(ambit::cli::drain(cluster_options));
    ambit::cli::catch_interrupts();
    return exit_code_of(ambit::cli::run_bots(bots_options));
}

}  // namespace

int main(int argc, char** argv) {
    ambit::cli::prepare_output();
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ambit: %s\n", error.what());
        return exit_failure;
    }
}

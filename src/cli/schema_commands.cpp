#include "schema_commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "ambit/config.hpp"
#include "evolution.hpp"
#include "exit_codes.hpp"
#include "gen/languages.hpp"
#include "write_file.hpp"

namespace ambit::cli {
namespace {

/// Versions may be dates, and then most of those in a range were never built.
constexpr std::uint32_t listed_versions_max = 100;

int report(const Error& error, int exit_code) {
    fmt::print(stderr, "ambit: {}\n", error.message);
    return exit_code;
}

std::set<std::uint32_t, std::greater<>> versions_to_list(const ClassInfo& info) {
    const std::uint32_t oldest = info.min_layout_version.value_or(info.layout_version);
    std::set<std::uint32_t, std::greater<>> versions{info.layout_version, oldest};
    if (info.layout_version - oldest < listed_versions_max) {
        for (std::uint32_t version = oldest; version < info.layout_version; ++version)
            versions.insert(version);
    }
    for (const FieldInfo& field : info.fields)
        versions.insert(std::max(oldest, field.options.since_version));
    return versions;
}

}  // namespace

int print_schema_hashes(const std::string& file) {
    const Result<Schema> schema = load_schema(file);
    if (!schema) return report(schema.error(), exit_usage);
    for (ClassId id; id.index < schema->classes().size(); ++id.index) {
        const ClassInfo& info = schema->info(id);
        for (const std::uint32_t version : versions_to_list(info)) {
            fmt::print("{:02x}  {}  version {}{}\n",
                       fmt::join(schema->layout(id, version)->schema_hash, ""), info.name, version,
                       version == info.layout_version ? "" : " (older)");
        }
    }
    return 0;
}

int check_schema_evolution(const std::string& old_file, const std::string& new_file) {
    const Result<Schema> before = load_schema(old_file);
    if (!before) return report(before.error(), exit_usage);
    const Result<Schema> after = load_schema(new_file);
    if (!after) return report(after.error(), exit_usage);

    const std::vector<Obstacle> obstacles = find_obstacles(*before, *after);
    for (const Obstacle& obstacle : obstacles)
        fmt::print("{}: {}\n  To mend it, {}.\n", obstacle.place, obstacle.cause, obstacle.remedy);
    fmt::print("{}: a server on {} {} clients built on {}\n",
               obstacles.empty() ? "legal" : "not legal", new_file,
               obstacles.empty() ? "admits" : "refuses", old_file);
    return obstacles.empty() ? 0 : exit_failure;
}

int generate_schema_code(const GenOptions& options) {
    const Result<Schema> schema = load_schema(options.file);
    if (!schema) return report(schema.error(), exit_usage);
    const auto* language =
        std::ranges::find(gen::languages, options.language, &gen::Language::name);
    const Result<std::string> code = language->generate(*schema, options.name_space);
    if (!code)
        return report(code.error(),
                      code.error().code == Errc::bad_config ? exit_usage : exit_failure);
    if (options.output.empty()) {
        fmt::print("{}", *code);
        return 0;
    }
    const Status written = write_file(options.output, *code);
    return written ? 0 : report(written.error(), exit_failure);
}

std::vector<std::string> gen_languages() {
    std::vector<std::string> names(gen::languages.size());
    std::ranges::transform(gen::languages, names.begin(), &gen::Language::name);
    return names;
}

}  // namespace ambit::cli

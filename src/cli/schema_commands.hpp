// `ambit schema ...`. Each command prints its own errors and returns its exit code.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ambit::cli {

struct GenOptions {
    std::string file;
    std::string language;
    std::string output;  ///< Empty for standard output.
    std::optional<std::string> name_space;
};

int print_schema_hashes(const std::string& file);
int check_schema_evolution(const std::string& old_file, const std::string& new_file);
int generate_schema_code(const GenOptions& options);

/// What `--lang` may be.
std::vector<std::string> gen_languages();

}  // namespace ambit::cli

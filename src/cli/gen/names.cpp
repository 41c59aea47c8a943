#include "names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace ambit::cli::gen {

std::string identifier(std::string_view name) {
    std::string result;
    for (const unsigned char byte : name) {
        if (byte >= 0x80) {
            result += fmt::format("x{:02x}", byte);
        } else if (std::isalnum(byte) != 0) {
            result += static_cast<char>(byte);
        } else if (!result.empty() && result.back() != '_') {
            result += '_';
        }
    }
    return result.empty() || std::isdigit(result.front()) != 0 ? "n" + result : result;
}

std::string pascal_case(std::string_view identifier) {
    std::string result;
    bool starts_word = true;
    for (const char letter : identifier) {
        if (letter != '_') result += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
        starts_word = letter == '_';
    }
    return result;
}

std::string byte_rows(Bytes bytes, std::string_view indent) {
    constexpr std::size_t bytes_per_row = 15;
    std::string rows;
    for (std::size_t at = 0; at < bytes.size(); at += bytes_per_row) {
        const Bytes row = bytes.subspan(at, std::min(bytes_per_row, bytes.size() - at));
        rows += fmt::format("{}{:#04x},\n", indent, fmt::join(row, ", "));
    }
    return rows;
}

std::string Scope::declare(std::string identifier, const std::string& meaning) {
    const auto [taken, is_new] = meanings_.emplace(identifier, meaning);
    if (!is_new && !*collision_) {
        *collision_ =
            Error{Errc::bad_schema, fmt::format("{} and {} would both be called {}; rename one",
                                                taken->second, meaning, identifier)};
    }
    return identifier;
}

}  // namespace ambit::cli::gen

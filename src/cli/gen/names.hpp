// Turns a schema's names, which may be any text, into identifiers of any language, and its bytes
// into text.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::cli::gen {

/// A letter, then letters, digits and single underscores. Other ASCII becomes an underscore, each
/// other byte becomes "x" and its hex code, and "n" goes before what would not start with a letter.
std::string identifier(std::string_view name);

/// `max_ammo` and `maxAmmo` both give `MaxAmmo`.
std::string pascal_case(std::string_view identifier);

/// The lines of an array literal, as `0x01, 0x02,`.
std::string byte_rows(Bytes bytes, std::string_view indent);

/// The identifiers that are declared side by side.
class Scope {
public:
    /// The first collision in any scope is kept in `collision`.
    explicit Scope(std::optional<Error>& collision) : collision_(&collision) {}

    /// `meaning` is what the identifier stands for, such as `class "car"`.
    std::string declare(std::string identifier, const std::string& meaning);

private:
    std::optional<Error>* collision_;
    std::map<std::string, std::string> meanings_;
};

}  // namespace ambit::cli::gen

#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit::schema {

/// A declaration that is not legal, located well enough for a file's reader to name the line.
struct Fault {
    std::size_t class_index = 0;
    std::optional<std::size_t> field_index{};
    /// Where within the field, as places in `members`: the item is 0, and then may come its member.
    /// With no field, it is within the input.
    std::vector<std::size_t> member_path{};
    std::string_view key{};  ///< The `schema.toml` key at fault, if it is just one.
    std::string message{};   ///< Names the class and the field.
};

/// The first fault, in the order of declaration.
std::optional<Fault> find_fault(std::span<const ClassInfo> classes);

/// Someone else's name in quotes, fit for a message.
std::string quoted_name(std::string_view name);

}  // namespace ambit::schema

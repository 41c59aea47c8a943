#pragma once

#include <string>

#include "ambit/schema.hpp"
#include "config/table_reader.hpp"

namespace ambit::config {

struct FieldDeclaration {
    FieldInfo info;
    bool is_position = false;  ///< Its type was given as "position".
};

/// Reads one entry of a class's `fields`. Whether the result is legal is for the schema to say.
FieldDeclaration read_field(const Entry& field, const std::string& context);
/// The same for a member of a record or an input, or for a collection's item.
FieldInfo read_part(const Entry& part, const std::string& context);

}  // namespace ambit::config

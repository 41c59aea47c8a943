// Whether C++ values are of the types that a field holds.
#pragma once

#include <span>
#include <string>

#include "ambit/schema.hpp"

namespace ambit::schema {

/// False for a record or a collection, which are not single values.
bool holds_type(const Value& value, FieldType type);

/// The codecs of a field's value, or of one item: a record's members, or else just the one.
std::span<const FieldInfo> parts_of(const FieldInfo& field);

/// `class "car", field "fuel"`, to start a message with.
std::string place_of(const Schema& schema, FieldId field);

/// `samples` has a value of any content for each part. Fails with `wrong_type`, naming both types.
Status check_shape(const Schema& schema, FieldId id, bool collection, bool record, Values samples);

}  // namespace ambit::schema

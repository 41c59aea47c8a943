// What a client should read for a written value. It shares no code with the library's codecs.
#pragma once

#include "ambit/schema.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

/// What describes each value of a field, or of a collection's item.
std::span<const FieldInfo> parts_of(const FieldInfo& field);

/// For a collection, the values are one item.
StoredValues quantise(const FieldInfo& field, const StoredValues& values);
Content quantise(const FieldInfo& field, const Content& content);

/// What a new entity holds, before quantising.
Content initial_content(const FieldInfo& field);

}  // namespace ambit::simulation

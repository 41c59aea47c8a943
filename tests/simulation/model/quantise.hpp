// What a client should read for a written value. It shares no code with the library's codecs.
#pragma once

#include "ambit/schema.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

StoredValue quantise(const FieldInfo& field, const StoredValue& value);

/// What a new entity holds, before quantising.
StoredValue initial_value(const FieldInfo& field);

}  // namespace ambit::simulation

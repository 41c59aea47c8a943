// What `SchemaBuilder` and `schema.toml` both start from.
#pragma once

#include "ambit/schema.hpp"

namespace ambit::schema {

/// ±100 km on each axis, in metres, at 1 cm.
FieldInfo usual_position();

/// The class has no name yet. Its fields are pos, rot, model and velocity, as far as it has them.
ClassInfo ready_made_class(EntityType type);

}  // namespace ambit::schema

#pragma once

#include "ambit/schema.hpp"

namespace ambit::schema {

/// ±100 km on each axis, in metres, at 1 cm.
inline FieldInfo usual_position() {
    constexpr float reach = 100'000;
    return {.name = "pos",
            .type = FieldType::vector3,
            .min = {-reach, -reach, -reach},
            .max = {reach, reach, reach},
            .values_per_unit = 100};
}

}  // namespace ambit::schema

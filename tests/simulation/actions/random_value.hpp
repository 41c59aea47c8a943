// Legal values for any field, with a liking for the ends of its range.
#pragma once

#include "ambit/schema.hpp"
#include "simulation/model/stored_value.hpp"
#include "support/random.hpp"

namespace ambit::simulation {

StoredValue random_value(const FieldInfo& field, test::Random& random);

}  // namespace ambit::simulation

// Legal values for any field, with a liking for the ends of its range.
#pragma once

#include "simulation/model/model.hpp"
#include "support/random.hpp"

namespace ambit::simulation {

/// For a collection, one item. A reference is to any entity that `model` has known, or null.
StoredValues random_values(const FieldInfo& field, test::Random& random, const Model& model);

/// For metadata and events: of any kind, sometimes nested, and now and then above a datagram.
Data random_data(test::Random& random, const Model& model);

}  // namespace ambit::simulation

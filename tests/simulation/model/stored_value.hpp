// A field's value that owns its text or bytes.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::simulation {

using Blob = std::vector<std::uint8_t>;
/// The alternatives are in the order of `Value`'s.
using StoredValue = std::variant<bool, std::int64_t, float, Vec3, Quat, std::string, Blob>;

StoredValue store(const Value& value);
Value view(const StoredValue& value);
bool same(const Value& value, const StoredValue& stored);
std::string describe(const Value& value);

}  // namespace ambit::simulation

// A field's value that owns its text or bytes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::simulation {

using Blob = std::vector<std::uint8_t>;
/// The alternatives are in the order of `Value`'s.
using StoredValue =
    std::variant<bool, std::int64_t, float, Vec3, Quat, std::string, Blob, EntityId>;
/// One value, or a record's members.
using StoredValues = std::vector<StoredValue>;
using Items = std::map<ItemId, StoredValues>;

/// All that one field holds: a collection has items, and any other field has parts.
struct Content {
    StoredValues parts{};
    Items items{};
    bool operator==(const Content&) const = default;
};

/// Adds, changes or, with no values, removes one item.
struct Edit {
    ItemId id;
    StoredValues values{};
};

inline Content single(StoredValue value) { return {{std::move(value)}}; }
void make_edit(Items& items, const Edit& edit);

StoredValue store(const Value& value);
Value view(const StoredValue& value);
bool same(const Value& value, const StoredValue& stored);
std::string describe(const Value& value);

StoredValues store_all(Values values);
std::vector<Value> view_all(const StoredValues& values);
std::string describe(const Content& content);

}  // namespace ambit::simulation

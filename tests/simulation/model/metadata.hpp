// Every metadata key's value, on every tick so far.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <ostream>
#include <ranges>
#include <string>
#include <vector>

#include "ambit/messages.hpp"
#include "support/printing.hpp"

namespace ambit::simulation {

struct MetaKey {
    EntityId entity;  ///< Null for a global key.
    Meta kind = Meta::plain;
    std::string name{};
    auto operator<=>(const MetaKey&) const = default;
};

/// Nothing for a key that is absent.
using MetaValue = std::optional<Data>;
using MetaValues = std::map<std::string, Data>;

inline std::ostream& operator<<(std::ostream& out, const MetaKey& key) {
    return out << '"' << key.name << "\" of kind " << static_cast<int>(key.kind) << " on "
               << key.entity;
}

inline std::string describe(const MetaValue& value) {
    return value ? value->to_string().substr(0, 120) : "nothing";
}

/// The entries of a map by `MetaKey` that are of one kind on one entity.
template <class Map>
auto entries_of(Map& map, EntityId entity, Meta kind) {
    const auto next_kind = static_cast<Meta>(static_cast<int>(kind) + 1);
    return std::ranges::subrange(map.lower_bound({entity, kind}),
                                 map.lower_bound({entity, next_kind}));
}

inline std::vector<EntityId> entities_in(const Data& value) {
    std::vector<EntityId> entities;
    value.find_entities(entities);
    return entities;
}

/// With null for each entity that does not pass.
inline Data keeping(const Data& value, const std::function<bool(EntityId)>& passes) {
    return value.with_entities([&](EntityId id) { return passes(id) ? Data(id) : Data(); });
}

/// The same, but that any entity may read null.
inline bool is_reading_of(const MetaValue& reading, const MetaValue& truth) {
    if (!reading || !truth || reading == truth) return reading == truth;
    const std::vector<EntityId> resolved = entities_in(*reading);
    return *reading ==
           keeping(*truth, [&](EntityId id) { return std::ranges::count(resolved, id) > 0; });
}

class Metadata {
public:
    /// An entry holds until the next, and the first is at tick 0.
    using History = std::map<Tick, MetaValue>;

    void set(const MetaKey& key, const MetaValue& value, Tick tick) {
        histories.try_emplace(key, History{{0, std::nullopt}}).first->second[tick] = value;
    }

    MetaValue get(const MetaKey& key) const {
        const auto found = histories.find(key);
        return found == histories.end() ? std::nullopt : found->second.rbegin()->second;
    }

    MetaValues all(EntityId entity, Meta kind) const {
        MetaValues values;
        for (const auto& [key, history] : entries_of(histories, entity, kind)) {
            if (const MetaValue& value = history.rbegin()->second) values[key.name] = *value;
        }
        return values;
    }

    /// The first tick from `first` to `last` that suits, and on which the key could read so.
    std::optional<Tick> first_tick_with(const MetaKey& key, const MetaValue& reading, Tick first,
                                        Tick last, const std::function<bool(Tick)>& suits) const {
        const auto found = histories.find(key);
        if (found == histories.end()) return std::nullopt;
        const History& history = found->second;
        for (auto entry = std::prev(history.upper_bound(first)); entry != history.end(); ++entry) {
            if (!is_reading_of(reading, entry->second)) continue;
            const auto next = std::next(entry);
            const Tick end = next == history.end() ? last + 1 : std::min(next->first, last + 1);
            for (Tick tick = std::max(first, entry->first); tick < end; ++tick) {
                if (suits(tick)) return tick;
            }
        }
        return std::nullopt;
    }

    std::map<MetaKey, History> histories;
};

}  // namespace ambit::simulation

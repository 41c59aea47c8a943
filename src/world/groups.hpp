// The groups of virtual entities.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "ambit/virtual_entities.hpp"

namespace ambit::world {

/// What an entity counts against under a cap: the number of its `EntityType`, or for a virtual
/// entity its group's, which is above those and is reused.
using Bucket = std::uint32_t;
inline constexpr Bucket first_group_bucket = 4;

class Groups {
public:
    struct Entry {
        GroupId id;
        Group settings;
        std::uint32_t member_count = 0;
        /// Every member, and some entities that have been one, perhaps more than once.
        std::vector<std::uint32_t> joiners{};
    };

    std::size_t count() const { return buckets_.size(); }
    /// No id is left to give out.
    bool exhausted() const { return next_number_ == 0; }
    /// Every bucket is below this.
    std::size_t bucket_limit() const { return first_group_bucket + entries_.size(); }
    std::optional<Bucket> find(GroupId id) const {
        const auto found = buckets_.find(id.number);
        return found == buckets_.end() ? std::nullopt : std::optional(found->second);
    }
    const Entry& at(Bucket bucket) const { return entries_[bucket - first_group_bucket]; }
    Entry& at(Bucket bucket) { return entries_[bucket - first_group_bucket]; }

    GroupId create(const Group& settings) {
        if (free_.empty()) {
            free_.push_back(static_cast<Bucket>(bucket_limit()));
            entries_.emplace_back();
        }
        const GroupId id{next_number_++};
        at(buckets_[id.number] = free_.back()) = {id, settings};
        free_.pop_back();
        return id;
    }
    /// It must be empty.
    void destroy(Bucket bucket) {
        buckets_.erase(at(bucket).id.number);
        at(bucket) = {};
        free_.push_back(bucket);
    }

private:
    std::uint32_t next_number_ = 1;
    std::vector<Entry> entries_;
    std::vector<Bucket> free_;
    absl::flat_hash_map<std::uint32_t, Bucket> buckets_;
};

}  // namespace ambit::world

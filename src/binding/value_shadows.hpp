#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "binding/leaf_bytes.hpp"
#include "binding/plan.hpp"

namespace ambit::binding {

/// Each object's values and records as they were last written. The flat ones are packed into one
/// row for each object, so that comparing all objects reads this memory straight through.
class ValueShadows {
public:
    explicit ValueShadows(const Plan& plan) : plan_(plan) {}

    void resize(std::size_t slots);

    /// Whether any of the plan's `flat` members has changed.
    bool runs_differ(std::uint32_t slot, const std::byte* object) const {
        const std::byte* row = flat_.data() + slot * plan_.flat_bytes;
        for (const Run& run : plan_.runs) {
            if (!same_bytes(object + run.offset, row + run.shadow, run.size)) return true;
        }
        return false;
    }

    bool differs(std::uint32_t slot, const PlannedMember& member, const std::byte* object) const {
        const std::size_t* shadow = member.shadows.data();
        for (const Leaf& leaf : member.leaves) {
            const std::byte* at = object + member.offset + leaf.offset;
            const bool same =
                leaf.flat ? same_bytes(at, &flat_[slot * plan_.flat_bytes + *shadow], leaf.size)
                          : text_in(leaf.read(at)) == texts_[slot * plan_.text_count + *shadow];
            if (!same) return true;
            ++shadow;
        }
        return false;
    }

    /// Copies the member to its shadow, and gives its values until the next call.
    Values take(std::uint32_t slot, const PlannedMember& member, const std::byte* object);
    /// Makes the shadow what it would be if the member held these values.
    void assign(std::uint32_t slot, const PlannedMember& member, Values values);

private:
    const Plan& plan_;
    std::vector<std::byte> flat_;
    std::vector<std::string> texts_;
    std::array<Value, members_max> taken_;
};

}  // namespace ambit::binding

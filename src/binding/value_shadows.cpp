#include "binding/value_shadows.hpp"

#include <cstring>

namespace ambit::binding {

void ValueShadows::resize(std::size_t slots) {
    flat_.resize(slots * plan_.flat_bytes);
    texts_.resize(slots * plan_.text_count);
}

Values ValueShadows::take(std::uint32_t slot, const PlannedMember& member,
                          const std::byte* object) {
    for (std::size_t part = 0; part < member.leaves.size(); ++part) {
        const Leaf& leaf = member.leaves[part];
        const std::byte* at = object + member.offset + leaf.offset;
        taken_[part] = leaf.read(at);
        if (leaf.flat) {
            std::memcpy(&flat_[slot * plan_.flat_bytes + member.shadows[part]], at, leaf.size);
        } else {
            texts_[slot * plan_.text_count + member.shadows[part]] = text_in(taken_[part]);
        }
    }
    return {taken_.data(), member.leaves.size()};
}

void ValueShadows::assign(std::uint32_t slot, const PlannedMember& member, Values values) {
    for (std::size_t part = 0; part < member.leaves.size(); ++part) {
        const Leaf& leaf = member.leaves[part];
        if (leaf.flat) {
            leaf.write(&flat_[slot * plan_.flat_bytes + member.shadows[part]], values[part]);
        } else {
            texts_[slot * plan_.text_count + member.shadows[part]] = text_in(values[part]);
        }
    }
}

}  // namespace ambit::binding

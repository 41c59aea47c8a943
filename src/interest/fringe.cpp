#include "interest/fringe.hpp"

#include <algorithm>

namespace ambit::interest {

void Fringe::start(const world::World& world, const Eye& eye, std::uint32_t skin) {
    constexpr std::int32_t jumpers_max = 256;
    started_ = true;
    count_ = 0;
    skin_ = skin;
    patience_ = jumpers_max;
    anchor_ = eye;
    odometer_ = world.travel().odometer_at_least();
    jumps_ = world.travel().jumps();
}

void Fringe::add(EntityIndex entity) {
    // Enough that a fringe of the usual size never allocates again.
    constexpr std::size_t room_min = 128;
    if (!started_) return;
    if (entities_.size() <= count_ + Chunk::size)
        entities_.resize(std::max(room_min, 2 * entities_.size()));
    entities_[count_++] = entity;
}

bool Fringe::holds(const world::World& world, const Eye& eye) const {
    if (!started_ || patience_ < 0 || eye.space != anchor_.space || eye.global != anchor_.global)
        return false;
    const std::uint64_t travelled = world.travel().odometer_at_most() - odometer_;
    if (travelled > skin_ || !world.travel().jumpers_since(jumps_)) return false;
    const std::uint64_t left = skin_ - travelled;
    return distance_squared(eye.at, anchor_.at) <= left * left;
}

void Fringe::list_jumpers(const world::World& world, std::vector<EntityIndex>& found) {
    const auto jumpers = world.travel().jumpers_since(jumps_).value_or(entities().first(0));
    jumps_ = world.travel().jumps();
    for (std::size_t word = 0; word < words_for(jumpers.size()); ++word) {
        const auto some = jumpers.subspan(word * word_bits);
        for (const std::uint32_t i : SetBits(possibly_seen(some, world, anchor_, skin_))) {
            found.push_back(some[i]);
            --patience_;
        }
    }
}

}  // namespace ambit::interest

#include "server/rota.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ambit::server {
namespace {

// An entity beside the player gains priority this many times faster than one at the edge of its
// range. What the player owns does so again, and a leave counts as near.
constexpr float near_weight = 8;
// Over eight times what any entity can have.
constexpr float weight_max = 1e5F;

// A rota stands for the longer time, unless its frames are too large or too small.
constexpr std::size_t review_frames_min = 4, review_frames_max = 24;
constexpr double fill_wanted = 0.985, fill_min = 0.92;
// With fewer records than this in a frame, or a smaller share of those wanted, priority alone
// decides.
constexpr double affordable_min = 32, share_min = 1.0 / 6;

// A grade is a weight's bits, which are close enough to its logarithm.
constexpr unsigned octave_bits = 23;

std::uint32_t scatter(EntityIndex entity) { return entity * 0x9e37'79b9U; }

std::uint64_t movers_in(const StreamState& stream, std::size_t word) {
    const interest::View::Block& seen = stream.view().blocks()[word];
    return stream.due(word) & seen.live & seen.held;
}

std::int32_t grade_of(const world::World& world, const interest::View& view, Slot slot) {
    // A client that predicts needs its own player on every tick.
    if (view.entity(slot) == view.player()) return std::bit_cast<std::int32_t>(weight_max);
    // A little noise lets the bar part those of equal weight.
    return std::bit_cast<std::int32_t>(weight_of(world, view, slot)) +
           static_cast<std::int32_t>(scatter(view.entity(slot)) >> (32 - octave_bits + 3));
}

// An entity has one phase for all clients, so that they share its records.
std::uint32_t phase_of(EntityIndex entity, std::uint32_t period) {
    return scatter(entity) >> 12U & (period - 1);
}

}  // namespace

float weight_of(const world::World& world, const interest::View& view, Slot slot) {
    const EntityIndex entity = view.entity(slot);
    if (entity == 0) return near_weight;
    const world::Place& place = world.places()[entity];
    const auto distance = std::sqrt(static_cast<float>(view.distance_squared_to(place.at)));
    const float remoteness = std::min(1.0F, distance / (static_cast<float>(place.reach()) + 1));
    const store::Store& store = world.store();
    const bool owned = entity == view.player() ||
                       (view.owns_others() && store.standing(entity).owner.index == view.player());
    const float nearness =
        owned ? near_weight * near_weight : near_weight / (1 + (near_weight - 1) * remoteness);
    return nearness * store.layout_of(entity).info->priority;
}

void Rota::note_frame(const Usage& frame, bool held_back) {
    if (!held_back) {
        blocks_.clear();
        usage_ = {};
        return;
    }
    usage_ = {usage_.frames + frame.frames, usage_.overflows + frame.overflows,
              usage_.records + frame.records, usage_.bytes + frame.bytes,
              usage_.budget + frame.budget};
}

inline bool Rota::is_due_for_review(EntityIndex player) const {
    if (usage_.frames < review_frames_min) return false;
    // Clients that ran short together are not all reviewed on the same tick.
    return usage_.overflows > 0 || usage_.frames >= review_frames_max + player % 16 ||
           static_cast<double>(usage_.bytes) < fill_min * static_cast<double>(usage_.budget);
}

void Rota::review(const StreamState& stream, const world::World& world, Scratch& scratch) {
    if (is_in_force()) add_newcomers(stream, world);
    if (!is_due_for_review(stream.view().player())) return;
    const Usage usage = std::exchange(usage_, {});
    // After an overflow there is no saving left to even out the next frames.
    const double fill = usage.overflows > 0 ? (fill_wanted + fill_min) / 2 : fill_wanted;
    const double affordable = fill * static_cast<double>(usage.records * usage.budget) /
                              static_cast<double>(usage.frames * (usage.bytes + 1));
    std::size_t wanted = 0;
    for (std::size_t word = 0; word < stream.words(); ++word)
        wanted += count_bits(movers_in(stream, word));
    const double share = affordable / static_cast<double>(wanted + 1);
    if (affordable < affordable_min || share < share_min || share >= 1) return blocks_.clear();
    draw_up(stream, world, affordable, scratch);
}

// Each octave or part of one that a grade is below the bar halves the rate.
inline unsigned Rota::halvings(std::int32_t grade, std::int32_t bar) {
    return static_cast<unsigned>(
        std::clamp<std::int32_t>(((bar - grade) >> octave_bits) + 1, 0, halvings_max));
}

std::int32_t Rota::find_bar(std::span<const std::int32_t> grades, double affordable) {
    const auto [lowest, highest] = std::ranges::minmax(grades);
    std::int32_t low = lowest;
    std::int32_t high = highest + (std::int32_t{halvings_max} << octave_bits);
    constexpr std::int32_t precision = 1 << (octave_bits - 9);
    while (high - low > precision) {
        const std::int32_t bar = low + (high - low) / 2;
        std::uint32_t turns = 0;
        for (const std::int32_t grade : grades) turns += period_max >> halvings(grade, bar);
        if (turns > affordable * period_max) {
            low = bar;
        } else {
            high = bar;
        }
    }
    return high;
}

void Rota::add_newcomers(const StreamState& stream, const world::World& world) {
    const interest::View& view = stream.view();
    blocks_.resize(stream.words());
    view.each(&interest::View::Block::entered, [&](Slot slot, EntityIndex entity) {
        const std::uint32_t period = 1U << halvings(grade_of(world, view, slot), bar_);
        auto& resting = blocks_[slot / word_bits].resting;
        for (std::uint32_t tick = 0; tick < period_max; ++tick) {
            resting[tick] &= ~bit_of(slot);
            resting[tick] |= (tick & (period - 1)) != phase_of(entity, period) ? bit_of(slot) : 0;
        }
    });
}

void Rota::draw_up(const StreamState& stream, const world::World& world, double affordable,
                   Scratch& scratch) {
    const interest::View& view = stream.view();
    const auto movers = [&](std::size_t word) { return SetBits(movers_in(stream, word), word); };
    scratch.grades.clear();
    for (std::size_t word = 0; word < stream.words(); ++word) {
        for (const Slot slot : movers(word)) scratch.grades.push_back(grade_of(world, view, slot));
    }
    bar_ = find_bar(scratch.grades, affordable);

    blocks_.resize(stream.words());
    const std::int32_t* grade = scratch.grades.data();
    for (std::size_t word = 0; word < stream.words(); ++word) {
        // By period plus phase.
        std::array<std::uint64_t, 2 * std::size_t{period_max}> shifts{};
        for (const Slot slot : movers(word)) {
            const std::uint32_t period = 1U << halvings(*grade++, bar_);
            shifts[period + phase_of(view.entity(slot), period)] |= bit_of(slot);
        }
        for (std::uint32_t tick = 0; tick < period_max; ++tick) {
            std::uint64_t resting = movers_in(stream, word);
            for (std::uint32_t period = 1; period <= period_max; period *= 2)
                resting &= ~shifts[period + tick % period];
            blocks_[word].resting[tick] = resting;
        }
    }
}

}  // namespace ambit::server

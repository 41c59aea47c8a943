#include "server/remembered.hpp"

#include <algorithm>

namespace ambit::server {
namespace {

// The oldest go in batches, so that one message does for many.
constexpr std::size_t entries_max = 1280, entries_kept = 1024;
// Looking at a few on each tick needs no list, for each entity, of who remembers it.
constexpr std::size_t swept_per_tick = 64;

}  // namespace

void Remembered::note_changes(const interest::View& view, const world::World& world, Tick now) {
    const store::Store& store = world.store();
    for (const interest::Transition& change : view.transitions()) {
        const interest::View::Block& block = view.blocks()[change.slot / word_bits];
        // Without a leave to send, the client never had this visit. One that says "destroyed" is
        // all that it needs.
        if (!change.entered && store.layout_at(change.class_id.index).is_virtual &&
            (block.held & ~block.live & ~block.destroyed & bit_of(change.slot)) != 0) {
            leaving_.push(change);
        }
    }
    for (; !leaving_.empty(); leaving_.pop()) {
        const auto [entity, slot, class_id, entered] = leaving_.front();
        const interest::View::Block& block = view.blocks()[slot / word_bits];
        if ((block.held & ~block.live & bit_of(slot)) != 0) break;
        if (store.contains(entity) &&
            store.standing(entity.index).match == store.standing(view.player()).match) {
            entries_.push({entity, now});
        } else {
            news_.entities.push_back(entity);
        }
    }
    sweep(world);
    if (entries_.size() > entries_max)
        forget_until(entries_.items()[entries_.size() - entries_kept - 1].tick);
    if (news_.entities.size() > entries_max) {
        forget_until(now);
        news_.entities.clear();
    }
}

void Remembered::sweep(const world::World& world) {
    if (unswept_ == 0 &&
        std::exchange(swept_deaths_, world.virtual_deaths()) != world.virtual_deaths())
        unswept_ = entries_.size();
    const std::size_t count = std::min(unswept_, swept_per_tick);
    unswept_ -= count;
    for (Entry& entry : entries_.items().subspan(unswept_, count)) {
        if (entry.entity && !world.store().contains(entry.entity))
            news_.entities.push_back(std::exchange(entry.entity, {}));
    }
}

void Remembered::forget_until(Tick tick) {
    news_.before = tick + 1;
    for (; !entries_.empty() && entries_.front().tick <= tick; entries_.pop())
        unswept_ -= unswept_ > 0 ? 1 : 0;
}

void Remembered::fill(protocol::Outbox& outbox) {
    if (!owes_any()) return;
    put_message(outbox, protocol::MessageKind::forget, wire::bytes_of(body_of(news_)));
    news_.before = 0;
    news_.entities.clear();
}

}  // namespace ambit::server

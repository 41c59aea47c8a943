#include "server/large_sender.hpp"

#include <algorithm>

#include "base/headroom.hpp"
#include "protocol/item_list.hpp"

namespace ambit::server {
namespace {

// An owner picks new items' ids, so it must not edit before it has its epoch's items.
std::uint32_t editing_epoch(Slot slot, const interest::Sight& sight) {
    const store::Snapshot entity = sight.snapshot(slot);
    const store::Standing standing = entity.layout->standing(entity.row);
    const auto editable = [](const store::FieldLayout& field) {
        return field.is_collection() && field.client_owned;
    };
    const bool edits = standing.owner.index == sight.view().player() &&
                       std::ranges::any_of(entity.layout->fields, editable);
    return edits ? standing.epoch : 0;
}

}  // namespace

bool LargeSender::is_due(const store::FieldLayout& field, const Sent& sent,
                         const store::FieldMask& visible, const store::Snapshot& entity) {
    if (visible[field.index] != sent.visible[field.index]) return true;
    return visible[field.index] &&
           (sent.lapsed[field.index] || entity.changed[field.index] > sent.tick);
}

bool LargeSender::has_news(Slot slot, const interest::Sight& sight) const {
    const store::Snapshot entity = sight.faces().entities().snapshot(sight.view().entity(slot));
    const store::ClassLayout& layout = sight.layout(slot);
    const store::FieldMask& visible = sight.visible(slot);
    const std::uint32_t epoch = editing_epoch(slot, sight);
    return (epoch != 0 && epoch != sent_[slot].epoch) ||
           std::ranges::any_of(layout.large_fields, [&](std::uint16_t index) {
               return is_due(layout.fields[index], sent_[slot], visible, entity);
           });
}

void LargeSender::owe(Slot slot, const interest::View& view, const Metadata& metadata) {
    Block& block = blocks_[slot / word_bits];
    if ((block.started & bit_of(slot)) == 0) {
        grow_to(sent_, blocks_.size() * word_bits);
        sent_[slot] = {};
        sent_[slot].posted = metadata.newest();
    }
    block.started |= bit_of(slot);
    block.owed |= bit_of(slot);
    // The frame is written before these are read.
    ambit::prefetch(std::span(&sent_[slot], 1));
    metadata.prefetch(view.entity(slot));
}

void LargeSender::note_changes(const interest::Sight& sight, const Metadata& metadata, Tick now) {
    const world::World& world = sight.faces().world();
    const interest::View& view = sight.view();
    const auto seen = view.blocks();
    grow_to(blocks_, seen.size());
    for (std::size_t word = 0; word < seen.size(); ++word) {
        Block& block = blocks_[word];
        block.started &= seen[word].live & ~seen[word].entered;
        block.has_large &= block.started;
        block.owed &= block.started;
        for (const Slot slot : SetBits(block.has_large & seen[word].changed, word)) {
            if (world.store().last_upheaval(view.entity(slot)) != now) continue;
            sent_[slot].lapsed |= sent_[slot].visible & ~sight.visible(slot);
            if (has_news(slot, sight)) owe(slot, view, metadata);
        }
        for (const Slot slot : SetBits(seen[word].entered, word)) {
            const bool has_large = !sight.layout(slot).large_fields.empty();
            if (has_large) block.has_large |= bit_of(slot);
            if (has_large || world.traits()[view.entity(slot)].has_extras())
                owe(slot, view, metadata);
        }
    }
    if (metadata.changed().empty()) return;
    view.each(&interest::View::Block::has_news, [&](Slot slot, EntityIndex entity) {
        if (metadata.changed().contains(entity)) owe(slot, view, metadata);
    });
}

bool LargeSender::owes_any() const {
    return std::ranges::any_of(blocks_, [](const Block& block) { return block.owed != 0; });
}

Tick LargeSender::current_at(Slot slot, Tick now) const {
    if (slot / word_bits >= blocks_.size()) return 0;
    const Block& block = blocks_[slot / word_bits];
    if ((block.owed & bit_of(slot)) != 0) return now;
    return (block.started & bit_of(slot)) != 0 ? sent_[slot].tick : 0;
}

void LargeSender::fill(protocol::Outbox& outbox, std::size_t bytes, const Sources& sources,
                       Workspace& workspace) {
    const interest::View& view = sources.stream.view();
    const auto traits = sources.stream.sight().faces().world().traits();
    for (const protocol::SlotRange range : {protocol::SlotRange{next_}, {0, next_}}) {
        for (std::size_t word = 0; word < blocks_.size(); ++word) {
            // The keyframe goes first, so that these follow the same priorities.
            const std::uint64_t ready = blocks_[word].owed & view.blocks()[word].held &
                                        bits_within(word, range.first, range.end);
            for (const Slot slot : SetBits(ready, word)) {
                if (outbox.size() >= bytes) return;
                if (sent_[slot].tick != 0 || sources.reader.has(sent_[slot].posted) ||
                    !traits[view.entity(slot)].has_extras())
                    send(slot, outbox, sources, workspace);
            }
        }
    }
}

void LargeSender::send(Slot slot, protocol::Outbox& outbox, const Sources& sources,
                       Workspace& workspace) {
    const interest::Sight& sight = sources.stream.sight();
    const world::World& world = sight.faces().world();
    const EntityIndex entity = sight.view().entity(slot);
    protocol::LargeFields& message = workspace.large_fields;
    message.slot = slot;
    message.visit = sources.stream.visit(slot);
    message.first = sent_[slot].tick == 0;
    message.tick = sources.now;
    message.epoch = editing_epoch(slot, sight);
    describe(slot, sight, workspace);
    if (const world::Traits traits = world.traits()[entity]; traits.is_virtual()) {
        const world::Groups::Entry& group = world.groups().at(traits.bucket);
        message.group = group.id;
        message.radius = traits.distance == group.settings.max_streaming_distance
                             ? std::nullopt
                             : std::optional(traits.distance);
    }
    workspace.body.clear();
    message.meta_is_whole = sources.metadata.list_stream_synced(entity, sent_[slot].tick,
                                                                workspace.body, workspace.keys);
    message.meta = workspace.body;
    protocol::put_large_fields(outbox, message, world.store().class_count());
    sent_[slot] = {sources.now, message.epoch, sight.visible(slot), {}};
    blocks_[slot / word_bits].owed &= ~bit_of(slot);
    next_ = slot + 1;
}

// Puts the slot's due fields in the workspace's message. One that has become hidden is sent empty.
void LargeSender::describe(Slot slot, const interest::Sight& sight, Workspace& workspace) {
    const store::Store& store = sight.faces().entities();
    const EntityIndex entity = sight.view().entity(slot);
    const store::FieldMask& visible = sight.visible(slot);
    const Sent& sent = sent_[slot];
    protocol::LargeFields& message = workspace.large_fields;
    message.layout = &sight.layout(slot);
    message.values.clear();
    if (workspace.item_lists.size() < message.layout->collections) {
        workspace.item_lists.resize(message.layout->collections);
    }
    for (const std::uint16_t index : message.layout->large_fields) {
        const store::FieldLayout& field = message.layout->fields[index];
        if (!is_due(field, sent, visible, store.snapshot(entity))) continue;
        std::string_view bytes;
        if (field.is_collection()) {
            std::string& list = workspace.item_lists[field.place];
            if (visible[index]) {
                const bool follows = sent.visible[index] && !sent.lapsed[index];
                workspace.item_cache.list(store, entity, field,
                                          follows ? std::optional(sent.tick) : std::nullopt,
                                          message.tick, list);
            } else {
                list.clear();
                protocol::put_replacement(list, 0);
            }
            bytes = list;
        } else if (visible[index]) {
            bytes = store.row(entity).large[field.place];
        }
        if (sent.tick != 0 || !bytes.empty()) message.values.push_back({&field, bytes});
    }
}

}  // namespace ambit::server

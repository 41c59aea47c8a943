#include "server/large_sender.hpp"

#include <algorithm>

namespace ambit::server {

void LargeSender::note_changes(const interest::View& view, const store::Store& store, Tick now) {
    const auto seen = view.blocks();
    blocks_.resize(seen.size());
    sent_.resize(seen.size() * word_bits);
    for (std::size_t word = 0; word < seen.size(); ++word) {
        Block& block = blocks_[word];
        block.has_large &= seen[word].live & ~seen[word].entered;
        block.owed &= block.has_large;
        const std::uint64_t to_check =
            store.large_fields_changed() ? block.has_large & ~block.owed : 0;
        for (const Slot slot : SetBits(to_check, word)) {
            const store::Snapshot entity = store.snapshot(view.entity(slot));
            for (const std::uint16_t field : entity.layout->large_fields) {
                if (entity.changed[field] == now) block.owed |= bit_of(slot);
            }
        }
        for (const Slot slot : SetBits(seen[word].entered, word)) {
            if (store.layout_of(view.entity(slot)).large_fields.empty()) continue;
            block.has_large |= bit_of(slot);
            block.owed |= bit_of(slot);
            sent_[slot] = 0;
        }
    }
}

bool LargeSender::owes_any() const {
    return std::ranges::any_of(blocks_, [](const Block& block) { return block.owed != 0; });
}

void LargeSender::fill(protocol::Outbox& outbox, std::size_t bytes, const StreamState& stream,
                       const store::Store& store, Tick now, Workspace& workspace) {
    const interest::View& view = stream.view();
    protocol::LargeFields& message = workspace.large_fields;
    for (const protocol::SlotRange range : {protocol::SlotRange{next_}, {0, next_}}) {
        for (std::size_t word = 0; word < blocks_.size(); ++word) {
            // The keyframe goes first, so that these follow the same priorities.
            const std::uint64_t ready = blocks_[word].owed & view.blocks()[word].held &
                                        bits_within(word, range.first, range.end);
            for (const Slot slot : SetBits(ready, word)) {
                if (outbox.size() >= bytes) return;
                const store::Snapshot entity = store.snapshot(view.entity(slot));
                const std::string* values = store.row(view.entity(slot)).large;
                message.slot = slot;
                message.visit = stream.visit(slot);
                message.layout = entity.layout;
                message.tick = now;
                message.values.clear();
                for (const std::uint16_t index : entity.layout->large_fields) {
                    const store::FieldLayout& field = entity.layout->fields[index];
                    const std::string& value = values[field.exact];
                    if (sent_[slot] == 0 ? !value.empty() : entity.changed[index] > sent_[slot]) {
                        message.values.push_back({&field, value});
                    }
                }
                protocol::put_large_fields(outbox, message, store.class_count());
                sent_[slot] = now;
                blocks_[word].owed &= ~bit_of(slot);
                next_ = slot + 1;
            }
        }
    }
}

}  // namespace ambit::server

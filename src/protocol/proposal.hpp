#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/collection.hpp"

namespace ambit::protocol {

/// What a client wants to change in one entity, however it was sent. Nothing in it is checked yet.
struct Proposal {
    struct Edit : store::ItemEdit {
        std::uint16_t field = 0;
    };

    /// Empties it, and keeps its memory.
    void reset(const store::ClassLayout& senders_layout, EntityId target,
               std::optional<std::uint32_t> senders_epoch) {
        layout = &senders_layout;
        entity = target;
        epoch = senders_epoch;
        fields.clear();
        edits.clear();
        words.resize(layout->initial_row.size());
        texts.resize(layout->texts);
    }
    store::Row row() { return {words.data(), texts.data()}; }
    store::ConstRow row() const { return {words.data(), texts.data()}; }

    /// The class as the sender knows it, which may be an older layout.
    const store::ClassLayout* layout = nullptr;
    EntityId entity;
    /// Nothing from a sender that knows no epochs.
    std::optional<std::uint32_t> epoch;
    /// Rising field numbers, collections included.
    std::vector<std::uint16_t> fields;
    /// A row of that layout. Only the listed fields' codes and text count.
    std::vector<store::Word> words;
    std::vector<std::string> texts;
    /// The listed collections' edits, by field and in the order in which they are to be made.
    std::vector<Edit> edits;
    /// Its size as it was sent.
    std::size_t bytes = 0;
};

}  // namespace ambit::protocol

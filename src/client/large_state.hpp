// One slot's long text and collections. They travel apart from the keyframe and may come before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/large_fields.hpp"
#include "store/collection.hpp"

namespace ambit::client {

struct LargeState {
    struct Change {
        std::uint16_t field;
        /// Nothing for text.
        std::optional<store::ItemChange> item;
    };

    bool is_for(const store::ClassLayout* of, std::uint32_t of_visit) const {
        return layout == of && visit == of_visit;
    }
    /// Starts afresh if the message is for another visit. False if it is not legal.
    bool apply(const protocol::LargeFields& message, std::vector<Change>& changes);

    const store::ClassLayout* layout = nullptr;
    std::uint32_t visit = 0;
    std::vector<std::string> texts;
    std::vector<store::Collection> collections;
    /// By field.
    std::vector<Tick> ticks;
    /// As in the last message.
    std::uint32_t epoch = 0;
};

}  // namespace ambit::client

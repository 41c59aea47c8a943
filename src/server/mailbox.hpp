// The events, calls and answers that wait to be sent to one client.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ambit/messages.hpp"
#include "base/fifo.hpp"
#include "base/index_set.hpp"
#include "server/bulletin.hpp"
#include "server/limits.hpp"

namespace ambit::server {

/// One note, encoded once for all who get it.
struct Letter {
    /// Rises in the order in which the game sent them.
    std::uint64_t number = 0;
    /// The newest posting at that time, which it must not overtake.
    PostingNumber posted = 0;
    Delivery delivery = Delivery::reliable;
    std::string note;
    /// Those that it is about, sorted.
    std::vector<EntityId> entities;
};
using SharedLetter = std::shared_ptr<const Letter>;

/// This tick's letters to whoever streams an entity.
struct StreamLetters {
    IndexSet entities;
    absl::flat_hash_map<std::uint32_t, std::vector<SharedLetter>> by_entity;
};

class Mailbox {
public:
    bool empty() const { return reliable_.empty() && unreliable.empty(); }
    /// It has lost a reliable letter, so the connection has to end.
    bool overflowed() const { return overflowed_; }

    bool ends_with(const Letter& letter) const {
        const std::span<const SharedLetter> letters =
            letter.delivery == Delivery::reliable ? reliable_.items() : unreliable;
        return !letters.empty() && letters.back().get() == &letter;
    }
    void add(SharedLetter letter) {
        const bool fits = !overflowed_ && bytes_ + weight_of(*letter) <= mailbox_bytes_max;
        if (letter->delivery == Delivery::unreliable) {
            if (unreliable.size() < unreliable_letters_max) unreliable.push_back(std::move(letter));
        } else if (fits) {
            bytes_ += weight_of(*letter);
            reliable_.push(std::move(letter));
        } else {
            overflowed_ = true;
        }
    }
    /// Oldest first.
    std::span<SharedLetter> reliable() { return reliable_.items(); }
    SharedLetter take_reliable() {
        SharedLetter letter = std::move(reliable_.front());
        reliable_.pop();
        bytes_ -= weight_of(*letter);
        return letter;
    }

    /// These last one tick.
    std::vector<SharedLetter> unreliable;

private:
    static std::size_t weight_of(const Letter& letter) {
        return letter.note.size() + letter_overhead_bytes;
    }

    Fifo<SharedLetter> reliable_;
    std::size_t bytes_ = 0;
    bool overflowed_ = false;
};

}  // namespace ambit::server

// The events that wait for the game, on either end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "ambit/messages.hpp"
#include "base/fifo.hpp"

namespace ambit {

/// Every event is a small `Brief`. The rarer kinds have a whole `Event` too.
template <class Brief, class Event>
class Backlog {
public:
    bool empty() const { return entries_.empty(); }
    /// Events are numbered from 1.
    std::uint64_t newest_number() const { return pushed_; }
    std::uint64_t oldest_number() const { return pushed_ - entries_.size() + 1; }
    const Brief& oldest() const { return entries_.front().brief; }
    /// Null if the oldest has none.
    Event* oldest_whole() {
        return entries_.front().whole_weight != 0 ? &wholes_.front() : nullptr;
    }

    void push(const Brief& brief) { add({brief, 0}); }
    void push(const Brief& brief, Event whole) {
        std::size_t bytes = whole.name.size();
        for (const Data& arg : whole.args) bytes += sizeof arg + arg.msgpack().size();
        if (whole.value) bytes += whole.value->msgpack().size();
        if (whole.old_value) bytes += whole.old_value->msgpack().size();
        add({brief, static_cast<std::uint32_t>(1 + bytes / bytes_per_weight)});
        wholes_.push(std::move(whole));
    }
    void pop() {
        const std::uint32_t whole_weight = entries_.front().whole_weight;
        weight_ -= weight_of(whole_weight);
        entries_.pop();
        if (entries_.empty() && std::exchange(peak_, 0) > spare_max) {
            // As after a mass join, which would otherwise keep its memory for good.
            entries_ = {};
            wholes_ = {};
            return;
        }
        if (whole_weight == 0) return;
        // The queue would hold on to its memory.
        [[maybe_unused]] const Event released = std::move(wholes_.front());
        wholes_.pop();
    }

    /// The game now has its chance to read all that waits.
    void offer() { offered_ = pushed_; }
    /// Whether the oldest should go, so that a game that never reads does not run out of memory.
    bool overflows() const { return weight_ > weight_max && oldest_number() <= offered_; }

private:
    static constexpr std::size_t weight_max = 65'536;
    static constexpr std::size_t bytes_per_weight = 512;
    static constexpr std::size_t spare_max = 32'768;

    struct Entry {
        Brief brief;
        std::uint32_t whole_weight;
    };

    static std::size_t weight_of(std::uint32_t whole_weight) {
        return whole_weight == 0 ? 1 : whole_weight;
    }
    void add(const Entry& entry) {
        entries_.push(entry);
        weight_ += weight_of(entry.whole_weight);
        ++pushed_;
        peak_ = std::max(peak_, entries_.size());
    }

    Fifo<Entry> entries_;
    Fifo<Event> wholes_;
    std::size_t weight_ = 0;
    /// The most that have waited since none did.
    std::size_t peak_ = 0;
    std::uint64_t pushed_ = 0, offered_ = 0;
};

}  // namespace ambit

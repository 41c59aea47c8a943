#include "server/input_buffer.hpp"

#include <algorithm>

#include "protocol/frame.hpp"

namespace ambit::server {

InputBuffer::InputBuffer(const store::ClassLayout& layout, std::uint32_t tick_rate, Tick start)
    : tick_rate_(tick_rate),
      arriving_(layout),
      waiting_(layout),
      taken_(start),
      last_(layout.initial_input) {}

void InputBuffer::accept() {
    const Tick end = std::min(arriving_.end(), taken_ + protocol::input_lead_max(tick_rate_) + 1);
    if (waiting_.size() == 0) waiting_.restart(taken_ + 1);
    for (Tick tick = std::max(arriving_.first(), newest_ + 1); tick < end; ++tick) {
        newest_ = tick;
        if (tick <= taken_) continue;
        while (waiting_.end() < tick) waiting_.push(last_.data(), absent);
        waiting_.push(arriving_.codes(tick), arriving_.lag(tick));
    }
}

InputBuffer::Taken InputBuffer::take(Tick tick) {
    const store::ClassLayout& layout = waiting_.layout();
    const bool missing = !waiting_.contains(tick) || waiting_.lag(tick) == absent;
    missed_ = missing ? missed_ + 1 : 0;
    if (!missing) {
        std::copy_n(waiting_.codes(tick), layout.input.words, last_.data());
        last_lag_ = waiting_.lag(tick);
    } else if (missed_ > protocol::input_repeats_max(tick_rate_)) {
        last_ = layout.initial_input;
    }
    waiting_.drop_before(tick + 1);
    taken_ = tick;
    if (newest_ != 0) {
        const auto ahead = static_cast<std::int64_t>(newest_) - static_cast<std::int64_t>(tick);
        buffered_.reset();
        if (ahead >= -protocol::Receipt::buffered_max) buffered_ = static_cast<std::int32_t>(ahead);
    }
    return {last_.data(), last_lag_, missing};
}

}  // namespace ambit::server

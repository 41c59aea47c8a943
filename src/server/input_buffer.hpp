// One client's inputs, from their arrival until their ticks.
#pragma once

#include <optional>
#include <vector>

#include "protocol/inputs.hpp"

namespace ambit::server {

class InputBuffer {
public:
    struct Taken {
        /// Valid until the next call.
        const store::Word* codes;
        std::uint32_t lag;
        bool missing;
    };

    /// The layout must have an input, and outlive this. `start` has had its turn.
    InputBuffer(const store::ClassLayout& layout, std::uint32_t tick_rate, Tick start);

    /// Where a datagram's inputs are decoded, to be kept by `accept` if the rest of it is sound.
    protocol::InputRun& arriving() { return arriving_; }
    /// Keeps those that are new, not too late and not too far ahead.
    void accept();

    /// Gives each tick exactly one input, however many the client sends.
    Taken take(Tick tick);
    /// How far the newest input was beyond the last tick taken, at its turn; nothing before any.
    std::optional<std::int32_t> buffered() const { return buffered_; }

private:
    std::uint32_t tick_rate_;
    protocol::InputRun arriving_;
    /// A tick that the client skipped is held with `absent` as its lag.
    protocol::InputRun waiting_;
    static constexpr std::uint32_t absent = protocol::lag_max + 1;
    Tick taken_, newest_ = 0;
    std::optional<std::int32_t> buffered_;

    std::vector<store::Word> last_;
    std::uint32_t last_lag_ = 0;
    Tick missed_ = 0;
};

}  // namespace ambit::server

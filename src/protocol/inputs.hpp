// The inputs in a datagram from a client whose player's class has one.
//
//   count   how many ticks, which follow each other; if 0, nothing more
//   tick    the low 16 bits of the first
//   inputs  for each: a bit, if set a bit for each member and the values of those that changed;
//           then the change in its view's lag. The first is against the initial values and no lag.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/field_codes.hpp"

namespace ambit::protocol {

/// With `input_bits_max`, this leaves room in a datagram for the longest ack.
inline constexpr std::size_t inputs_per_datagram_max = 16;

/// A view's lag behind its input's tick is counted in this many parts of a tick.
inline constexpr std::uint32_t lag_parts = 256;
inline constexpr std::uint32_t lag_max = 1024 * lag_parts;

/// A client stays within this many ticks of the newest frame, and a server keeps no later input.
inline Tick input_lead_max(std::uint32_t tick_rate) { return 2 * Tick{tick_rate} + 8; }

/// For how many ticks in a row the last input stands in for missing ones.
inline Tick input_repeats_max(std::uint32_t tick_rate) { return (tick_rate + 3) / 4; }

/// Inputs of consecutive ticks.
class InputRun {
public:
    /// The layout must outlive this.
    explicit InputRun(const store::ClassLayout& layout)
        : layout_(&layout), stride_(layout.input.words + std::size_t{1}) {}

    const store::ClassLayout& layout() const { return *layout_; }
    std::size_t size() const { return words_.size() / stride_; }
    Tick first() const { return first_; }
    Tick end() const { return first_ + size(); }
    bool contains(Tick tick) const { return tick >= first_ && tick < end(); }
    /// These two are for a tick that it contains.
    const Word* codes(Tick tick) const { return &words_[(tick - first_) * stride_]; }
    std::uint32_t lag(Tick tick) const { return codes(tick)[stride_ - 1]; }

    void restart(Tick first);
    void push(const Word* codes, std::uint32_t lag);
    void drop_before(Tick tick);

private:
    const store::ClassLayout* layout_;
    std::size_t stride_;
    Tick first_ = 0;
    std::vector<Word> words_;
};

/// Writes the run's inputs from tick `from` on, or as many of the newest as fit.
void put_inputs(BitWriter& out, const InputRun& run, Tick from);
/// `near` is the server's tick. A value that is out of range is a failure.
void get_inputs(BitReader& in, Tick near, InputRun& run);

/// The members of an input, from its codes.
void read_input(const store::ClassLayout& layout, const Word* codes, std::vector<Value>& values);
/// The time that an input's view had.
Time view_time_of(Tick tick, std::uint32_t lag, std::uint32_t tick_rate);

}  // namespace ambit::protocol

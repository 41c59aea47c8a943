#include "protocol/inputs.hpp"

#include <algorithm>

#include "store/row.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned input_tick_bits = 16;
constexpr unsigned lag_order = 5;

bool differs(const store::FieldLayout& member, const Word* codes, const Word* before) {
    return !same_codes(member, {codes, nullptr}, member, {before, nullptr});
}

}  // namespace

void InputRun::restart(Tick first) {
    first_ = first;
    words_.clear();
}

void InputRun::push(const Word* codes, std::uint32_t lag) {
    words_.insert(words_.end(), codes, codes + stride_ - 1);
    words_.push_back(lag);
}

void InputRun::drop_before(Tick tick) {
    if (tick <= first_) return;
    const Tick count = std::min<Tick>(tick - first_, size());
    words_.erase(words_.begin(), words_.begin() + static_cast<std::ptrdiff_t>(count * stride_));
    first_ += count;
}

void put_inputs(BitWriter& out, const InputRun& run, Tick from) {
    const store::FieldLayout& input = run.layout().input;
    from = std::clamp(from, run.end() - std::min(run.size(), inputs_per_datagram_max), run.end());
    out.put_golomb(run.end() - from, 1);
    if (from != run.end()) out.put(from & low_bits(input_tick_bits), input_tick_bits);
    const Word* before = run.layout().initial_input.data();
    std::int64_t lag = 0;
    for (Tick tick = from; tick < run.end(); ++tick) {
        const Word* codes = run.codes(tick);
        out.put_bit(differs(input, codes, before));
        for (const store::FieldLayout& member : input.members) {
            if (!differs(input, codes, before)) break;
            out.put_bit(differs(member, codes, before));
            if (differs(member, codes, before)) put_value(out, member, codes);
        }
        out.put_golomb(wire::zigzag(run.lag(tick) - lag), lag_order);
        before = codes;
        lag = run.lag(tick);
    }
}

void get_inputs(BitReader& in, Tick near, InputRun& run) {
    const store::FieldLayout& input = run.layout().input;
    const std::uint32_t count = in.get_golomb_up_to(inputs_per_datagram_max, 1);
    const auto ahead = static_cast<std::int16_t>(count == 0 ? 0 : in.get(input_tick_bits) - near);
    run.restart(
        static_cast<Tick>(std::max<std::int64_t>(static_cast<std::int64_t>(near) + ahead, 0)));
    // No member has more than six words.
    std::array<Word, 6 * members_max> codes{};
    std::copy_n(run.layout().initial_input.data(), input.words, codes.data());
    std::int64_t lag = 0;
    for (std::uint32_t i = 0; i < count && in.ok(); ++i) {
        const bool changed = in.get_bit();
        for (const store::FieldLayout& member : input.members) {
            if (changed && in.get_bit()) get_value(in, member, codes.data());
        }
        lag += wire::unzigzag(in.get_golomb_up_to(2 * lag_max, lag_order));
        if (lag < 0 || lag > lag_max || !legal(input, {codes.data(), nullptr})) in.fail();
        run.push(codes.data(), static_cast<std::uint32_t>(lag));
    }
}

void read_input(const store::ClassLayout& layout, const Word* codes, std::vector<Value>& values) {
    values.clear();
    for (const store::FieldLayout& member : layout.input.members)
        values.push_back(read_rounded(member, {codes, nullptr}));
}

Time view_time_of(Tick tick, std::uint32_t lag, std::uint32_t tick_rate) {
    const double ticks = static_cast<double>(tick) - static_cast<double>(lag) / lag_parts;
    return Time(static_cast<std::int64_t>(std::max(ticks, 0.0) * 1e6 / tick_rate));
}

}  // namespace ambit::protocol

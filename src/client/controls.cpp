#include "client/controls.hpp"

#include <algorithm>
#include <cmath>

#include "store/field_errors.hpp"
#include "store/row.hpp"

namespace ambit::client {
namespace {

bool is_on(const store::FieldLayout& member, const std::vector<Word>& row) {
    return member.type == FieldType::boolean && row[member.first] != 0;
}

}  // namespace

Controls::Controls(const store::ClassLayout& layout, std::uint32_t tick_rate)
    : tick_rate_(tick_rate),
      clock_(tick_rate),
      made_(layout),
      last_made_(layout.initial_input),
      latest_(layout.initial_input),
      next_{latest_, std::nullopt} {}

Status Controls::set(std::span<const InputValue> values, double view) {
    const auto& members = layout().input.members;
    scratch_ = latest_;
    for (const auto& [index, value] : values) {
        if (index >= members.size())
            return Error{Errc::unknown_field, "the input has no member " + std::to_string(index)};
        if (write_value(members[index], {scratch_.data(), nullptr}, value) ==
            store::Written::refused)
            return explain_refusal("input." + members[index].info->name, members[index], value);
    }
    const bool was_fixed = pressed_;
    const std::vector<Word> before = next_.row;
    for (const store::FieldLayout& member : members) {
        if (is_on(member, scratch_) && !is_on(member, latest_)) {
            next_.row[member.first] = 1;
            pressed_ = true;
        }
    }
    latest_.swap(scratch_);
    if (!was_fixed) next_ = {latest_, view};
    if (next_.row != before) ++version_;
    return {};
}

// Until the lead is known inputs would be late, and so predicted wrongly.
const Word* Controls::upcoming() const {
    return (clock_.is_tuned() ? next_.row : layout().initial_input).data();
}

void Controls::advance(Time now, Tick newest_frame, double view) {
    clock_.advance(now, newest_frame);
    const auto due = static_cast<Tick>(clock_.ticks());
    // What the server has run is kept a while, since the player's state may lag the frames.
    const Tick kept = protocol::input_lead_max(tick_rate_);
    const Tick oldest = newest_frame - std::min(newest_frame, kept);
    if (made_.end() <= oldest || made_.first() == 0) made_.restart(newest_frame + 1);
    made_.drop_before(oldest);
    useful_ = std::max(useful_, newest_frame + 1);

    // After a leap the first ticks are likely to be late. Only the newest is sure enough for a
    // press.
    const Tick timely_max = pressed_ ? 1 : 3;
    while (made_.end() <= newest_frame || made_.end() + timely_max <= due) make(filler(), view);
    while (made_.end() <= due) {
        make(upcoming(), next_.view.value_or(view));
        if (!clock_.is_tuned()) continue;
        last_made_ = next_.row;
        next_ = {latest_, std::nullopt};
        pressed_ = false;
    }
}

// Nearly what the server puts in a late input's place. But one may be in time after all, and must
// not repeat a tap.
const Word* Controls::filler() {
    scratch_ = last_made_;
    for (const store::FieldLayout& member : layout().input.members) {
        if (is_on(member, scratch_)) scratch_[member.first] = latest_[member.first];
    }
    return scratch_.data();
}

void Controls::make(const Word* codes, double view) {
    const Tick tick = made_.end();
    const double lag = std::round((static_cast<double>(tick) - view) * protocol::lag_parts);
    made_.push(codes, static_cast<std::uint32_t>(std::clamp<double>(lag, 0, protocol::lag_max)));
    clock_.note_made(tick);
    ++version_;
}

void Controls::note_report(Tick tick, std::int32_t buffered) {
    const Tick newest = tick + static_cast<Tick>(buffered);
    if (newest >= made_.end()) return;
    useful_ = std::max(useful_, newest + 1);
    if (!clock_.is_tuned()) ++version_;
    clock_.note_report(tick, newest);
}

void Controls::write(wire::BitWriter& out, bool wanted) {
    // The newest goes even if it is late, so that the server can say how late.
    const Tick from = has_unsent() ? std::min(useful_, made_.end() - 1) : useful_;
    put_inputs(out, made_, wanted ? from : made_.end());
    sent_end_ = made_.end();
}

}  // namespace ambit::client

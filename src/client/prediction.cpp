#include "client/prediction.hpp"

#include <algorithm>

#include "store/blend.hpp"
#include "store/field_errors.hpp"

namespace ambit::client {

Prediction::Prediction(const Controls& controls, Replica& replica, const ClientConfig& config,
                       ClientStats& stats, std::uint32_t tick_rate)
    : controls_(&controls),
      replica_(&replica),
      config_(&config),
      stats_(&stats),
      tick_rate_(tick_rate),
      smoothing_(layout()) {
    player = replica.player();
    seconds = 1.0F / static_cast<float>(tick_rate);
}

const Word* Prediction::state(Tick after) const {
    return states_.items().data() + (after - confirmed_) * layout().coded_words;
}

Step* Prediction::next() {
    if (is_open_) finish_step();
    const Entity* self = replica_->find(player);
    const protocol::InputRun& made = controls_->made();
    if (self == nullptr || made.first() == 0) return nullptr;
    reconcile(*self);
    // Ticks with no input, however many, are passed over.
    if (simulated_ + 1 < made.first()) {
        states_.pop((simulated_ - confirmed_) * layout().coded_words);
        confirmed_ = simulated_ = made.first() - 1;
    }

    const Tick due = simulated_ + 1;
    if (due < made.end()) {
        return begin(due, due > freshest_ ? StepKind::fresh : StepKind::replay, made.codes(due),
                     protocol::view_time_of(due, made.lag(due), tick_rate_));
    }
    if (previewed_ == controls_->version()) return nullptr;
    previewed_ = controls_->version();
    return begin(due, StepKind::preview, controls_->upcoming(), view_time);
}

bool Prediction::agrees(const Entity& self, const Word* predicted) const {
    const bool was_carried = static_cast<bool>(layout().standing(predicted).parent);
    return std::ranges::all_of(layout().fields, [&](const store::FieldLayout& field) {
        return !covers(self, field) || (field.is_position && was_carried) ||
               same_codes(field, {predicted, nullptr}, field, self.values());
    });
}

void Prediction::reconcile(const Entity& self) {
    const Tick tick_known = replica_->tick_of(self);
    if (tick_known <= std::exchange(reconciled_, tick_known)) return;
    const store::Standing before = std::exchange(standing_, self.standing());
    const bool was_predicted = tick_known > confirmed_ && tick_known <= simulated_;
    const bool right = was_predicted && agrees(self, state(tick_known));
    // A passenger's predicted position stays where it got in, so there is no way to smooth from.
    const bool same_parent = before.parent == standing_.parent;
    jumped_ = jumped_ || !same_parent || is_jump(before, standing_);
    if (right && same_parent) {
        states_.pop((tick_known - std::exchange(confirmed_, tick_known)) * layout().coded_words);
        return;
    }
    if (was_predicted && !right) {
        ++stats_->corrections;
        replica_->events().add(ClientEvent::Kind::corrected, player, self.layout);
    }
    confirmed_ = simulated_ = tick_known;
    states_.pop(states_.size());
    states_.append(self.row);
    previewed_.reset();
}

Step* Prediction::begin(Tick of, StepKind why, const Word* codes, Time view) {
    row_.assign(state(simulated_), state(simulated_) + layout().coded_words);
    row_.resize(layout().initial_row.size());
    protocol::read_input(layout(), codes, members_);
    tick = of;
    kind = why;
    inputs = members_;
    view_time = view;
    is_open_ = true;
    return this;
}

void Prediction::finish_step() {
    is_open_ = false;
    if (kind == StepKind::preview) return show();
    states_.append(std::span(row_).first(layout().coded_words));
    simulated_ = tick;
    freshest_ = std::max(freshest_, tick);
    // The server's word on so old a state is no longer waited for.
    if (simulated_ - confirmed_ <= 2 * protocol::input_lead_max(tick_rate_)) return;
    states_.pop(layout().coded_words);
    ++confirmed_;
}

double Prediction::fraction_of(Tick stride_tick) const {
    return std::clamp(controls_->clock().ticks() - static_cast<double>(stride_tick), 0.0, 1.0);
}

// The old stride and the new one are compared at a moment that both know, so that only a real
// difference is smoothed, and plain motion is not delayed.
void Prediction::show() {
    const bool same_stride = shown_.tick == simulated_;
    const Tick end = shown_.tick + 1;
    if (jumped_ || (!same_stride && (end < confirmed_ || end > simulated_))) {
        smoothing_.fade(0);
    } else {
        const double amount = same_stride ? fraction_of(simulated_) : 1;
        const Word* to = same_stride ? row_.data() : state(end);
        for (const store::FieldLayout& field : layout().fields) {
            if (!field.predicted || !field.is_real()) continue;
            smoothing_.absorb(field, blend(field, shown_.from.data(), shown_.to.data(), amount),
                              blend(field, state(simulated_), to, amount));
        }
    }
    jumped_ = false;
    shown_.tick = simulated_;
    shown_.from.assign(state(simulated_), state(simulated_) + layout().coded_words);
    shown_.to = row_;
}

void Prediction::advance(Time now) {
    if (is_open_) finish_step();
    const auto passed = static_cast<double>(std::max(now - now_.value_or(now), Time{}).count());
    now_ = now;
    // About a twentieth is left after the whole time.
    const double constant = static_cast<double>(config_->correction_time.count()) / 3;
    smoothing_.fade(constant > 0 ? constant / (constant + passed) : 0);
}

bool Prediction::covers(const Entity& entity, const store::FieldLayout& field) const {
    return field.predicted && entity.id == player && confirmed_ != 0 &&
           !(field.is_position && entity.standing().parent);
}

Value Prediction::newest(const store::FieldLayout& field) const {
    return read_rounded(field, {state(simulated_), nullptr});
}

Value Prediction::drawn(const store::FieldLayout& field) const {
    if (shown_.tick == 0) return newest(field);
    const store::ConstRow from{shown_.from.data(), nullptr}, to{shown_.to.data(), nullptr};
    // Blending a rotation with itself would make its last bits tremble.
    if (same_codes(field, from, field, to)) return smoothing_.apply(field, read_rounded(field, to));
    return smoothing_.apply(field, blend(field, from.words, to.words, fraction_of(shown_.tick)));
}

Result<Value> Prediction::get_value(FieldId field) const {
    const Entity* self = replica_->find(player);
    if (!is_open_ || self == nullptr) return store::step_is_over();
    const store::FieldLayout* found = find_field(layout(), field, store::Wanted::value);
    if (found == nullptr) return explain_no_field(layout(), field);
    return read_rounded(
        *found, covers(*self, *found) ? store::ConstRow{row_.data(), nullptr} : self->values());
}

Status Prediction::set_value(FieldId field, const Value& value) {
    const Entity* self = replica_->find(player);
    if (!is_open_ || self == nullptr) return store::step_is_over();
    const auto found = find_predicted(layout(), field);
    if (!found) return found.error();
    if (!covers(*self, **found)) return follows_parent(layout(), **found);
    if (write_value(**found, {row_.data(), nullptr}, value) != store::Written::refused) return {};
    return explain_refusal(name_of(layout(), **found), **found, value);
}

}  // namespace ambit::client

#include "server/stepper.hpp"

#include <algorithm>

#include "store/field_errors.hpp"

namespace ambit::server {

Stepper::Stepper(Realm& realm, Sessions& sessions) : realm_(&realm), sessions_(&sessions) {
    seconds = 1.0F / static_cast<float>(realm.config.tick_rate);
}

Step* Stepper::next() {
    player = {};
    if (!layout().info->has_input()) return nullptr;
    if (tick != realm_->last_tick + 1) {
        tick = realm_->last_tick + 1;
        turns_.clear();
        for (const auto& session : sessions_->all()) turns_.push_back(session->player());
        // Whoever is first wins a tie, such as two fatal shots, so that goes round.
        if (!turns_.empty())
            std::ranges::rotate(turns_,
                                turns_.begin() + static_cast<std::ptrdiff_t>(tick % turns_.size()));
    }
    while (!turns_.empty()) {
        Session* session = sessions_->find(turns_.back());
        turns_.pop_back();
        if (session == nullptr) continue;
        const InputBuffer::Taken taken = session->inputs->take(tick);
        ++(taken.missing ? session->stats.inputs_missing : session->stats.inputs_taken);
        protocol::read_input(layout(), taken.codes, members_);
        player = session->player();
        missing = taken.missing;
        inputs = members_;
        // A client's drawing never goes back, so neither may its claim.
        const Time claimed = protocol::view_time_of(tick, taken.lag, realm_->config.tick_rate);
        view_time = realm_->rewindable(missing ? claimed : std::max(claimed, session->view_time));
        if (!missing) session->view_time = view_time;
        return this;
    }
    return nullptr;
}

void Stepper::finish() {
    while (next() != nullptr) {
    }
}

Result<Value> Stepper::get_value(FieldId field) const {
    if (!realm_->world.store().contains(player)) return store::step_is_over();
    const store::FieldLayout* found = find_field(layout(), field, store::Wanted::value);
    if (found == nullptr) return explain_no_field(layout(), field);
    return read_rounded(*found, realm_->world.store().row(player.index));
}

Status Stepper::set_value(FieldId field, const Value& value) {
    if (!realm_->world.store().contains(player)) return store::step_is_over();
    const auto found = find_predicted(layout(), field);
    if (!found) return found.error();
    const store::FieldLayout& target = **found;
    if (target.is_position && realm_->world.has_parent(player.index))
        return follows_parent(layout(), target);
    row_.resize(layout().initial_row.size());
    if (write_value(target, {row_.data(), nullptr}, value) == store::Written::refused)
        return explain_refusal(name_of(layout(), target), target, value);
    derive_exact(target, row_.data());
    realm_->world.write(player.index, target, store::ConstRow{row_.data(), nullptr});
    return {};
}

}  // namespace ambit::server

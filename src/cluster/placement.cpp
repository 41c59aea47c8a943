#include "cluster/placement.hpp"

#include <algorithm>
#include <limits>

#include "net/clock.hpp"

namespace ambit::cluster {
namespace {

constexpr Time review_interval = std::chrono::milliseconds(100);
/// How long the watch gets to show how a write turned out.
constexpr Time watch_delay_max = std::chrono::milliseconds(500);
/// A new server has the whole directory to list, and ticks to keep.
constexpr int settled_per_poll_max = 512;

}  // namespace

void Placement::note_created(MatchId match, const std::string& name) {
    listed_[name] = {match, new_id()};
    note_change(name);
}

void Placement::note_destroyed(const std::string& name) {
    doomed_.emplace(name, listed_.extract(name).mapped().birth);
    running_.erase(name);
    note_change(name);
}

std::size_t Placement::stop_lapsed() {
    if (running_under_ == lease_->run()) return 0;
    running_under_ = lease_->run();
    const std::size_t count = running_.size();
    while (!running_.empty()) {
        stop(std::string(*running_.begin()),
             {Errc::timed_out, "the server could not renew its lease in time"});
    }
    return count;
}

void Placement::poll(Time now) {
    if (now >= review_due_) review(now);
    for (int count = 0; count < settled_per_poll_max && !unsettled_.empty(); ++count)
        settle(unsettled_.extract(unsettled_.begin()).value(), now);
}

// These are what time changes, with no word from the watch.
void Placement::review(Time now) {
    review_due_ = now + review_interval;
    for (const auto& [name, pending] : writes_) {
        if (now >= pending.retry_at) note_change(name);
    }
    const bool is_newly_held = !std::exchange(was_held_, lease_->is_held(now)) && was_held_;
    const bool can_place = directory_->is_steward(lease_->run(), now) && !least_loaded(now).empty();
    for (const auto& [run, names] : directory_->placed()) {
        if (run == lease_->run() ? is_newly_held : can_place && lease_->is_buried(run))
            unsettled_.insert(names.begin(), names.end());
    }
}

void Placement::settle(const std::string& name, Time now) {
    if (const auto pending = writes_.find(name); pending != writes_.end()) {
        const Write& sent = pending->second;
        const bool is_answered = sent.retry_at != Time::max();
        if (is_answered && (sent.replaces != revision_of(name) || now >= sent.retry_at))
            forget_write(name);
    }
    const Directory::Match* record = directory_->find_match(name);
    bool is_doomed = false;
    for (auto [doom, end] = doomed_.equal_range(name); doom != end;) {
        const bool is_this = record != nullptr && doom->second == record->birth;
        is_doomed = is_doomed || is_this;
        doom = is_this || writes_.contains(name) ? std::next(doom) : doomed_.erase(doom);
    }
    const bool is_live = record != nullptr && !record->is_ending && !is_doomed;
    if (const auto listed = listed_.find(name); listed != listed_.end()) {
        const bool is_same = record != nullptr && record->birth == listed->second.birth;
        // It may have come and gone between two looks.
        const std::uint64_t written_at = listed->second.written_at;
        const bool was_there =
            listed->second.is_recorded || (written_at != 0 && revision_of(name) > written_at);
        if (is_same ? !is_live : was_there) unlist(name);
    }

    if (is_live) return follow(name, *record, now);
    if (record == nullptr) {
        const auto listed = listed_.find(name);
        if (listed == listed_.end() || writes_.contains(name)) return;
        return write(
            name,
            MatchRecord{.birth = listed->second.birth,
                        .run = least_loaded(now),
                        .settings = border_->server().match_info(listed->second.id)->settings});
    }
    // The name is free only once the match cannot be running.
    if (record->run == lease_->run() || lease_->is_buried(record->run)) {
        write(name, std::nullopt);
    } else if (!record->is_ending) {
        write(name, MatchRecord{.birth = record->birth, .run = record->run, .is_ending = true});
    }
}

void Placement::follow(const std::string& name, const Directory::Match& record, Time now) {
    if (!listed_.contains(name)) {
        const Result<MatchId> match = border_->list_match({name});
        if (!match) return;
        listed_[name].id = *match;
    }
    Listed& listed = listed_[name];
    // Two servers may have made it at once, and then the other's settings may have won.
    if (!std::exchange(listed.is_recorded, true)) border_->set_settings(listed.id, record.settings);
    listed.birth = record.birth;

    if (record.run != lease_->run()) {
        stop(name, {Errc::timed_out, "the match has been placed on another server"});
    } else if (lease_->is_held(now) && running_.insert(name).second) {
        border_->start_match(listed.id, record.has_run_before
                                            ? Error{Errc::stopped, "the match has lost its server"}
                                            : Error());
    }
    if (!may_place_again(record, now)) return;
    MatchRecord placed = static_cast<const MatchRecord&>(record);
    placed.run = least_loaded(now);
    placed.has_run_before = record.has_run_before || !record.run.empty();
    if (!placed.run.empty()) write(name, placed);
}

bool Placement::may_place_again(const Directory::Match& record, Time now) const {
    return lease_->is_buried(record.run) && directory_->is_steward(lease_->run(), now);
}

void Placement::stop(const std::string& name, const Error& reason) {
    if (running_.erase(name) > 0) border_->stop_match(listed_[name].id, reason);
}

void Placement::unlist(const std::string& name) {
    stop(name, {Errc::closed, "the match was destroyed"});
    if (const auto listed = listed_.extract(name)) border_->unlist_match(listed.mapped().id);
}

std::string Placement::least_loaded(Time now) const {
    std::string best;
    double least = std::numeric_limits<double>::infinity();
    for (const auto& [run, server] : directory_->servers()) {
        if (server.is_draining || !server.is_responsive(now)) continue;
        const auto writes = writes_to_.find(run);
        const std::size_t matches =
            directory_->count_placed_on(run) + (writes == writes_to_.end() ? 0 : writes->second);
        const double load = static_cast<double>(server.players + matches) / server.max_players;
        if (load < least) std::tie(least, best) = std::tie(load, run);
    }
    return best;
}

std::uint64_t Placement::revision_of(const std::string& name) const {
    const Directory::Match* record = directory_->find_match(name);
    return record == nullptr ? directory_->tombstone_of(match_key(name)) : record->revision;
}

void Placement::write(const std::string& name, const std::optional<MatchRecord>& record) {
    const Entry wanted{match_key(name), revision_of(name), record ? data_of(*record) : Data()};
    const auto [pending, is_new] =
        writes_.try_emplace(name, Write{wanted.revision, record ? record->run : ""});
    if (!is_new) return;
    ++writes_to_[pending->second.run];
    link_->swap(Link::Errand::match, wanted, [this, name, wanted](const Swap& swap) {
        directory_->correct_tombstone(wanted, swap);
        writes_[name].retry_at = net::now() + watch_delay_max;
        const auto listed = listed_.find(name);
        if (listed != listed_.end() && swap.now &&
            text_at(swap.now->value, "birth") == listed->second.birth)
            listed->second.written_at = swap.now->revision;
        note_change(name);
    });
}

void Placement::forget_write(const std::string& name) {
    const auto count = writes_to_.find(writes_.extract(name).mapped().run);
    if (--count->second == 0) writes_to_.erase(count);
}

}  // namespace ambit::cluster

#include "cluster/lease.hpp"

#include "net/clock.hpp"

namespace ambit::cluster {
namespace {

constexpr Time renewal_retry = std::chrono::milliseconds(100);

// An outage may begin just before a renewal is due, and must still be survived for a whole lease.
Time holding_time(Time lease) { return lease + lease * 3 / 2 / renewals_per_lease; }
// The rest is for clocks that run at different rates, and for a holder in the middle of a tick.
Time waiting_time(Time lease) { return lease + lease * 3 / renewals_per_lease; }

}  // namespace

Lease::Lease(Link& link, Directory& directory, Time length, std::function<ServerRecord()> describe)
    : link_(&link),
      directory_(&directory),
      length_(length),
      interval_(length / renewals_per_lease),
      describe_(std::move(describe)) {}

bool Lease::is_buried(const std::string& run) const {
    return run.empty() || directory_->tombstone_of(server_key(run)) != 0;
}

void Lease::check(Time now) {
    if (held_until_ != Time() && !is_held(now)) lapse();
}

void Lease::lapse() {
    run_ = new_id();
    revision_ = 0;
    held_until_ = due_ = {};
}

void Lease::poll(Time now) {
    if (!is_renewing_ && !has_resigned_ && (now >= due_ || is_resigning_)) renew(now);
    if (now < chores_due_ || !is_held(now)) return;
    chores_due_ = now + interval_ / 4;
    bury_the_dead(now);
    // By then every watcher has seen a tombstone, or has had to start afresh. The steward is first.
    const bool is_steward = directory_->is_steward(run_, now);
    for (const Entry& tombstone :
         directory_->take_tombstones(length_ * (is_steward ? 2 : 4), now)) {
        if (is_steward) link_->purge(tombstone);
    }
}

void Lease::renew(Time now) {
    is_renewing_ = true;
    due_ = now + interval_;
    link_->swap(Link::Errand::lease,
                {server_key(run_), revision_, is_resigning_ ? Data() : data_of(describe_())},
                [this, run = run_, now](const Swap& swap) {
                    is_renewing_ = false;
                    check(net::now());
                    if (run == run_) take_answer(swap, now);
                });
}

void Lease::take_answer(const Swap& swap, Time sent_at) {
    if (!swap.is_written) due_ = std::min(due_, net::now() + renewal_retry);
    if (!swap.now || (swap.now->revision == 0 && revision_ == 0)) return;
    if (swap.now->value.is_null()) {
        has_resigned_ = is_resigning_;
        return lapse();
    }
    // If this renewal was not written, an earlier one was, whose answer got lost.
    revision_ = swap.now->revision;
    if (swap.is_written) held_until_ = sent_at + holding_time(length_);
}

void Lease::bury_the_dead(Time now) {
    const bool is_steward = directory_->is_steward(run_, now);
    for (const auto& [run, server] : directory_->servers()) {
        const bool was_mine = server.process == link_->self() && run != run_;
        if (was_mine || (is_steward && now - server.seen_at > waiting_time(server.lease)))
            bury(run, server.revision);
    }
    if (!is_steward) return;
    for (const auto& [run, matches] : directory_->placed()) {
        if (directory_->find_run(run) == nullptr && !is_buried(run)) bury(run, 0);
    }
}

void Lease::bury(const std::string& run, std::uint64_t revision) {
    if (!burying_.insert(run).second) return;
    const Entry tombstone{server_key(run), revision};
    link_->swap(Link::Errand::match, tombstone, [this, run, tombstone](const Swap& swap) {
        burying_.erase(run);
        directory_->correct_tombstone(tombstone, swap);
    });
}

}  // namespace ambit::cluster

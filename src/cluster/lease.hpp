// A server's right to run the matches that are placed on it, and the end of other servers' rights.
//
// The holder counts from when it sent its last renewal that was written. Another server counts,
// for longer, from when it saw that revision, and then buries the key by compare-and-set. If that
// is written, there was no later renewal, and so the holder has stopped. No clocks are compared.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "cluster/directory.hpp"

namespace ambit::cluster {

class Lease {
public:
    /// `describe` gives what to announce. The link and the directory must outlive this.
    Lease(Link& link, Directory& directory, Time length, std::function<ServerRecord()> describe);

    /// It is new after each lapse, so that no match of the old run can come back to life here.
    const std::string& run() const { return run_; }
    bool is_held(Time now) const { return now < held_until_; }
    /// Whether a run has ended for certain, so that its matches may be placed again.
    bool is_buried(const std::string& run) const;

    /// Starts a new run if this one has lapsed.
    void check(Time now);
    /// Renews, and does the steward's chores.
    void poll(Time now);
    void announce_soon() { due_ = {}; }

    /// The server must run no match from here on. `poll` until it `has_resigned`.
    void resign() { is_resigning_ = true; }
    bool has_resigned() const { return has_resigned_; }

private:
    void renew(Time now);
    void take_answer(const Swap& swap, Time sent_at);
    void lapse();
    void bury_the_dead(Time now);
    void bury(const std::string& run, std::uint64_t revision);

    Link* link_;
    Directory* directory_;
    Time length_, interval_;
    std::function<ServerRecord()> describe_;
    std::string run_ = new_id();
    /// 0 until the run has been announced.
    std::uint64_t revision_ = 0;
    Time held_until_{}, due_{}, chores_due_{};
    bool is_renewing_ = false, is_resigning_ = false, has_resigned_ = false;
    std::set<std::string> burying_;
};

}  // namespace ambit::cluster

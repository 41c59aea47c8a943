// This process's copy of the directory bucket. Only the watch writes to it, so it is always the
// bucket as that once stood; what has to be certain is settled by compare-and-set.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "cluster/nats/link.hpp"
#include "cluster/records.hpp"

namespace ambit::cluster {

class Directory {
public:
    struct Server : ServerRecord {
        std::uint64_t revision = 0;
        /// When this process first saw that revision, which is after it was sent.
        Time seen_at{};

        bool is_responsive(Time now) const { return now - seen_at < lease / 3; }
    };
    struct Match : MatchRecord {
        std::uint64_t revision = 0;
    };

    /// `changed` gets the name of each match whose key changes. The link must not be polled once
    /// this is gone.
    Directory(Link& link, std::function<void(const std::string& name)> changed);

    bool is_loaded() const { return is_loaded_; }
    /// By run.
    const std::map<std::string, Server>& servers() const { return servers_; }
    /// Rises when a server comes, goes, drains or is to be found another way.
    std::uint64_t roster() const { return roster_; }
    const std::unordered_map<std::string, Match>& matches() const { return matches_; }
    /// The names of the matches that are placed on each run, live or not.
    const std::map<std::string, std::set<std::string>>& placed() const { return placed_; }
    std::size_t count_placed_on(const std::string& run) const;

    /// These give null if there is none.
    const Match* find_match(const std::string& name) const;
    const Server* find_run(const std::string& run) const;
    bool has_process(const std::string& process) const;
    /// The one responsive server that does the cluster's chores. Two may both think so, harmlessly.
    bool is_steward(const std::string& run, Time now) const;

    /// 0 unless the key has one.
    std::uint64_t tombstone_of(const std::string& key) const;
    /// A swap may find a tombstone that was forgotten but not purged, or the reverse.
    void correct_tombstone(const Entry& wanted, const Swap& swap);
    /// Forgets the tombstones that have stood for `age`, and gives them.
    std::vector<Entry> take_tombstones(Time age, Time now);

private:
    void replace(const std::vector<Entry>& all);
    void apply(const Entry& entry);
    void note_tombstone(const Entry& entry);
    void apply_to_server(const std::string& run, const Entry& entry);
    void apply_to_match(const std::string& name, const Entry& entry);

    std::function<void(const std::string&)> changed_;
    bool is_loaded_ = false;
    std::map<std::string, Server> servers_;
    std::uint64_t roster_ = 0;
    std::unordered_map<std::string, Match> matches_;
    std::map<std::string, std::set<std::string>> placed_;
    std::unordered_map<std::string, std::uint64_t> tombstones_;
    std::deque<std::pair<Time, Entry>> burials_;
};

}  // namespace ambit::cluster

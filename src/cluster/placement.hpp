// Keeps the server's matches in step with the directory: it lists them all, runs those that are
// placed on its run, and writes what the game has made or destroyed.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "cluster/directory.hpp"
#include "cluster/lease.hpp"
#include "server/border.hpp"

namespace ambit::cluster {

class Placement {
public:
    /// All four must outlive this.
    Placement(server::Border& border, Link& link, Directory& directory, const Lease& lease)
        : border_(&border), link_(&link), directory_(&directory), lease_(&lease) {}

    void note_change(const std::string& name) { unsettled_.insert(name); }
    void note_created(MatchId match, const std::string& name);
    void note_destroyed(const std::string& name);

    /// Stops every match if the lease is not the one that they started under, and says how many.
    std::size_t stop_lapsed();
    void poll(Time now);
    /// Whether NATS has all that the game asked for.
    bool is_idle() const { return unsettled_.empty() && writes_.empty(); }

private:
    struct Listed {
        MatchId id;
        std::string birth;
        /// Whether the directory has shown it. Until then this server is trying to create it.
        bool is_recorded = false;
        /// The revision at which NATS has said that it has it; 0 until then.
        std::uint64_t written_at = 0;
    };
    /// One that is on its way, or that the watch has yet to show.
    struct Write {
        std::uint64_t replaces = 0;
        std::string run;
        Time retry_at = Time::max();
    };

    void settle(const std::string& name, Time now);
    void follow(const std::string& name, const Directory::Match& record, Time now);
    void unlist(const std::string& name);
    void stop(const std::string& name, const Error& reason);
    bool may_place_again(const Directory::Match& record, Time now) const;
    /// Empty if no server will take a match.
    std::string least_loaded(Time now) const;
    void write(const std::string& name, const std::optional<MatchRecord>& record);
    std::uint64_t revision_of(const std::string& name) const;
    void forget_write(const std::string& name);
    void review(Time now);

    server::Border* border_;
    Link* link_;
    Directory* directory_;
    const Lease* lease_;
    std::unordered_map<std::string, Listed> listed_;
    std::set<std::string> running_, unsettled_;
    std::string running_under_;
    bool was_held_ = false;
    /// By name: the birth of a match that the game has destroyed, until the directory lacks it.
    std::multimap<std::string, std::string> doomed_;
    std::unordered_map<std::string, Write> writes_;
    /// By run, so that a burst of new matches spreads.
    std::unordered_map<std::string, std::size_t> writes_to_;
    Time review_due_{};
};

}  // namespace ambit::cluster

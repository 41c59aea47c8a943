#include "cluster/directory.hpp"

#include <algorithm>
#include <unordered_set>

#include "net/clock.hpp"

namespace ambit::cluster {

Directory::Directory(Link& link, std::function<void(const std::string&)> changed)
    : changed_(std::move(changed)) {
    link.follow(Bucket::directory, {[this](const std::vector<Entry>& all) { replace(all); },
                                    [this](const Entry& entry) { apply(entry); }});
}

std::size_t Directory::count_placed_on(const std::string& run) const {
    const auto found = placed_.find(run);
    return found == placed_.end() ? 0 : found->second.size();
}

const Directory::Match* Directory::find_match(const std::string& name) const {
    const auto found = matches_.find(name);
    return found == matches_.end() ? nullptr : &found->second;
}

const Directory::Server* Directory::find_run(const std::string& run) const {
    const auto found = servers_.find(run);
    return found == servers_.end() ? nullptr : &found->second;
}

bool Directory::has_process(const std::string& process) const {
    return std::ranges::any_of(
        servers_, [&](const auto& server) { return server.second.process == process; });
}

bool Directory::is_steward(const std::string& run, Time now) const {
    const auto first = std::ranges::find_if(
        servers_, [&](const auto& server) { return server.second.is_responsive(now); });
    return first != servers_.end() && first->first == run;
}

std::uint64_t Directory::tombstone_of(const std::string& key) const {
    const auto found = tombstones_.find(key);
    return found == tombstones_.end() ? 0 : found->second;
}

void Directory::correct_tombstone(const Entry& wanted, const Swap& swap) {
    if (!swap.is_written && swap.now && swap.now->value.is_null() &&
        tombstone_of(wanted.key) == wanted.revision)
        note_tombstone(*swap.now);
}

std::vector<Entry> Directory::take_tombstones(Time age, Time now) {
    std::vector<Entry> old;
    for (; !burials_.empty() && now - burials_.front().first > age; burials_.pop_front()) {
        Entry& tombstone = burials_.front().second;
        if (tombstone_of(tombstone.key) != tombstone.revision) continue;
        tombstones_.erase(tombstone.key);
        old.push_back(std::move(tombstone));
    }
    return old;
}

void Directory::replace(const std::vector<Entry>& all) {
    std::unordered_set<std::string> gone;
    for (const auto& [run, server] : servers_) gone.insert(server_key(run));
    for (const auto& [name, match] : matches_) gone.insert(match_key(name));
    for (const auto& [key, revision] : tombstones_) gone.insert(key);
    for (const Entry& entry : all) {
        gone.erase(entry.key);
        apply(entry);
    }
    for (const std::string& key : gone) apply({key});
    is_loaded_ = true;
}

void Directory::note_tombstone(const Entry& entry) {
    if (!entry.value.is_null() || entry.revision == 0) {
        tombstones_.erase(entry.key);
    } else if (std::exchange(tombstones_[entry.key], entry.revision) != entry.revision) {
        burials_.emplace_back(net::now(), entry);
    }
}

void Directory::apply(const Entry& entry) {
    note_tombstone(entry);
    if (const auto run = run_in(entry.key)) apply_to_server(*run, entry);
    if (const auto name = name_in(entry.key)) apply_to_match(*name, entry);
}

void Directory::apply_to_server(const std::string& run, const Entry& entry) {
    if (entry.value.is_null()) {
        roster_ += servers_.erase(run);
        return;
    }
    Server& server = servers_[run];
    if (server.revision == entry.revision) return;
    const Server old = std::exchange(server, {server_in(entry.value), entry.revision, net::now()});
    if (old.revision == 0 || old.is_draining != server.is_draining ||
        old.directions != server.directions)
        ++roster_;
}

void Directory::apply_to_match(const std::string& name, const Entry& entry) {
    if (const Match* old = find_match(name)) {
        if (old->revision == entry.revision && old->birth == text_at(entry.value, "birth")) return;
        const auto others = placed_.find(old->run);
        others->second.erase(name);
        if (others->second.empty()) placed_.erase(others);
        matches_.erase(name);
    }
    if (!entry.value.is_null()) {
        const Match& match = matches_[name] = {match_in(entry.value), entry.revision};
        placed_[match.run].insert(name);
    }
    changed_(name);
}

}  // namespace ambit::cluster

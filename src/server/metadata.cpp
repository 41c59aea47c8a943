#include "server/metadata.hpp"

#include <algorithm>

#include "base/sort_unique.hpp"
#include "protocol/postings.hpp"

namespace ambit::server {

const store::Dictionary& Metadata::keys(EntityIndex entity, Meta kind) const {
    const Tables& all = tables_[static_cast<std::size_t>(kind)];
    const auto found = all.find(entity);
    return found == all.end() ? nothing_ : found->second;
}

std::optional<store::Dictionary::Change> Metadata::put(EntityIndex entity, Meta kind,
                                                       std::string_view key, const Data* value) {
    const auto table = tables(kind).try_emplace(entity).first;
    auto change = table->second.put(key, value);
    if (table->second.empty()) tables(kind).erase(table);
    if (change && kind != Meta::plain) publish(entity, kind, key, value);
    return change;
}

void Metadata::publish(EntityIndex entity, Meta kind, std::string_view key, const Data* value) {
    if (entity == no_entity) return post(global_, entity, kind, key, value, false);
    if (kind == Meta::local) return post(local_[entity], no_entity, kind, key, value, false);
    if (kind == Meta::synced) {
        post(synced_[match_of(entity).number], entity, kind, key, value, false);
    } else {
        record(entity, key);
    }
    if (world_->traits()[entity].has_metadata) return;
    // A keyframe that is sent from now on tells its client to wait for a message. That holds even
    // once every key is gone, since a message with an old one may still be on its way.
    world_->note_metadata(entity);
    note_changed(entity);
}

void Metadata::post(Bulletin& bulletin, EntityIndex entity, Meta kind, std::string_view key,
                    const Data* value, bool silent) {
    protocol::MetaEntry entry{kind, {}, 0, std::string(key), std::nullopt, silent};
    if (value != nullptr) entry.value = *value;
    if (entity != no_entity) {
        entry.entity = world_->store().id_of(entity);
        entry.class_number = world_->store().layout_of(entity).id.index;
    }
    std::string subject;
    protocol::BodyWriter(subject).entity(entry.entity).text(key);
    bulletin.post(subject,
                  {++newest_, protocol::MessageKind::meta_entry, value == nullptr, body_of(entry)});
}

void Metadata::post_group(GroupId group, const std::optional<Group>& settings) {
    in_use_ = true;
    groups_.post(std::to_string(group.number), {++newest_, protocol::MessageKind::group, !settings,
                                                body_of(protocol::GroupEntry{group, settings})});
}

void Metadata::withdraw(EntityIndex entity, MatchId from) {
    for (const auto& [key, value] : keys(entity, Meta::synced).entries())
        post(synced_[from.number], entity, Meta::synced, key, nullptr, true);
}

void Metadata::note_move(EntityIndex entity, MatchId from) {
    withdraw(entity, from);
    for (const auto& [key, value] : keys(entity, Meta::synced).entries())
        post(synced_[match_of(entity).number], entity, Meta::synced, key, &value, false);
}

void Metadata::forget(EntityIndex entity) {
    withdraw(entity, match_of(entity));
    for (Tables& all : tables_) all.erase(entity);
    journals_.erase(entity);
    local_.erase(entity);
}

void Metadata::note_changed(EntityIndex entity) {
    in_use_ = true;
    if (!world_->store().newborn(entity)) changed_.insert(entity);
}

void Metadata::record(EntityIndex entity, std::string_view key) {
    note_changed(entity);
    if (world_->store().newborn(entity)) return;
    Journal& journal = journals_[entity];
    if (journal.newest.tick == 0 || journal.newest.key == key) {
        journal.newest.tick = tick_;
        journal.newest.key = key;
        return;
    }
    journal.earlier.push(std::exchange(journal.newest, {tick_, std::string(key)}));
    // Beyond about this many changes, all the keys cost no more to send.
    const std::size_t kept = keys(entity, Meta::stream_synced).entries().size() + 3;
    for (; journal.earlier.size() > kept; journal.earlier.pop())
        journal.start = journal.earlier.front().tick;
}

bool Metadata::list_stream_synced(EntityIndex entity, Tick since, std::string& list,
                                  std::vector<std::string_view>& scratch) const {
    const store::Dictionary& table = keys(entity, Meta::stream_synced);
    protocol::BodyWriter out(list);
    const auto journal = since == 0 ? journals_.end() : journals_.find(entity);
    if (since == 0 || (journal != journals_.end() && since < journal->second.start)) {
        for (const auto& [key, value] : table.entries()) out.text(key).data(&value);
        return true;
    }
    if (journal == journals_.end() || journal->second.newest.tick <= since) return false;
    scratch.assign(1, journal->second.newest.key);
    const auto entries = journal->second.earlier.items();
    for (auto entry = entries.rbegin(); entry != entries.rend() && entry->tick > since; ++entry)
        scratch.emplace_back(entry->key);
    sort_unique(scratch);
    for (const std::string_view key : scratch) out.text(key).data(table.find(key));
    return false;
}

void Metadata::enter_match(Reader& reader, MatchId match, std::span<const EntityIndex> movers) {
    reader.match = match;
    reader.fresh_to_match = true;
    protocol::BodyWriter out(reader.new_match.emplace());
    for (const EntityIndex mover : movers) out.entity(world_->store().id_of(mover));
    reader.lap.reset();
    reader.unread = {};
    // Whatever is sent from now on waits for a lap in the new match.
    ++newest_;
}

void Metadata::begin_lap(Reader& reader) const {
    reader.lap = newest_;
    groups_.list(reader.passed, reader.fresh, reader.unread);
    if (const auto local = local_.find(reader.player); local != local_.end())
        local->second.list(reader.passed, reader.fresh, reader.unread);
    global_.list(reader.passed, reader.fresh, reader.unread);
    if (const auto synced = synced_.find(reader.match.number); synced != synced_.end())
        synced->second.list(reader.passed, reader.fresh || reader.fresh_to_match, reader.unread);
}

bool Metadata::has_news(Reader& reader) const {
    if (reader.has(newest_)) return false;
    if (reader.lap || reader.fresh_to_match) return true;
    begin_lap(reader);
    if (!reader.unread.empty()) return true;
    reader.lap.reset();
    reader.fresh = false;
    reader.passed = newest_;
    return false;
}

void Metadata::read(Reader& reader, protocol::Outbox& outbox, std::size_t bytes) const {
    using protocol::MessageKind;
    while (!reader.has(newest_) && outbox.size() < bytes) {
        if (const auto news = std::exchange(reader.new_match, std::nullopt))
            put_message(outbox, MessageKind::new_match, wire::bytes_of(*news));
        if (!reader.lap) begin_lap(reader);
        for (; !reader.unread.empty(); reader.unread.pop()) {
            if (outbox.size() >= bytes) return;
            put_message(outbox, reader.unread.front()->kind,
                        wire::bytes_of(reader.unread.front()->body));
        }
        if (reader.fresh_to_match) put_message(outbox, MessageKind::match_told, {});
        // The first lap is far longer than the rest.
        if (reader.fresh || reader.fresh_to_match) reader.unread = {};
        reader.fresh = reader.fresh_to_match = false;
        reader.passed = std::exchange(reader.lap, std::nullopt).value_or(newest_);
    }
}

std::size_t Metadata::prune(PostingNumber passed) {
    std::size_t remaining = 0;
    const auto empties = [&](Bulletin& bulletin) {
        bulletin.prune(passed);
        remaining += bulletin.deletions();
        return bulletin.empty();
    };
    empties(groups_);
    empties(global_);
    for (auto* bulletins : {&synced_, &local_}) {
        for (auto next = bulletins->begin(); next != bulletins->end();) {
            const auto current = next++;
            if (empties(current->second)) bulletins->erase(current);
        }
    }
    return remaining;
}

void Metadata::end_tick(Tick tick) {
    changed_.clear();
    // A hash table never shrinks by itself.
    const auto trim = [](auto& table) {
        if (table.capacity() > 1024 + 8 * table.size()) table.rehash(0);
    };
    std::ranges::for_each(tables_, trim);
    trim(journals_);
    tick_ = tick + 1;
}

}  // namespace ambit::server

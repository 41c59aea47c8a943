#include "server/metadata.hpp"

#include <algorithm>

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
    const bool has = value != nullptr || tables(Meta::synced).contains(entity) ||
                     tables(Meta::stream_synced).contains(entity);
    // A keyframe that is sent from now on tells its client to wait for a message.
    if (has && !world_->traits()[entity].has_metadata) note_changed(entity);
    world_->set_has_metadata(entity, has);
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
    bulletin.post(++newest_, {std::move(subject), protocol::MessageKind::meta_entry, body_of(entry),
                              value == nullptr});
}

void Metadata::post_group(GroupId group, const std::optional<Group>& settings) {
    in_use_ = true;
    groups_.post(++newest_, {std::to_string(group.number), protocol::MessageKind::group,
                             body_of(protocol::GroupEntry{group, settings}), !settings});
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
    if (!journal.entries.empty() && journal.entries.items().back().key == key) {
        journal.entries.items().back().tick = tick_;
        return;
    }
    journal.entries.push({tick_, std::string(key)});
    // Beyond about this many changes, all the keys cost no more to send.
    const std::size_t kept = keys(entity, Meta::stream_synced).entries().size() + 4;
    for (; journal.entries.size() > kept; journal.entries.pop())
        journal.start = journal.entries.front().tick;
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
    if (journal == journals_.end()) return false;
    scratch.clear();
    const auto entries = journal->second.entries.items();
    for (auto entry = entries.rbegin(); entry != entries.rend() && entry->tick > since; ++entry)
        scratch.emplace_back(entry->key);
    std::ranges::sort(scratch);
    scratch.erase(std::ranges::unique(scratch).begin(), scratch.end());
    for (const std::string_view key : scratch) out.text(key).data(table.find(key));
    return false;
}

void Metadata::enter_match(Reader& reader, MatchId match) const {
    reader.match = match;
    reader.match_changed = true;
    reader.synced = {0, newest_};
    reader.caught_up.reset();
}

void Metadata::read(Reader& reader, protocol::Outbox& outbox, std::size_t bytes) const {
    if (reader.caught_up == newest_) return;
    if (outbox.size() < bytes && std::exchange(reader.match_changed, false))
        put_message(outbox, protocol::MessageKind::new_match, {});
    const auto read_any = [&](const auto& bulletins, std::uint32_t key, Bookmark& bookmark) {
        const auto found = bulletins.find(key);
        return found == bulletins.end() || found->second.read(bookmark, outbox, bytes);
    };
    if (!reader.match_changed && groups_.read(reader.groups, outbox, bytes) &&
        read_any(local_, reader.player, reader.local) &&
        global_.read(reader.global, outbox, bytes) &&
        read_any(synced_, reader.match.number, reader.synced)) {
        reader.caught_up = reader.passed = newest_;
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
    tick_ = tick + 1;
}

}  // namespace ambit::server

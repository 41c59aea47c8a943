#include "client/known.hpp"

#include <algorithm>
#include <iterator>

namespace ambit::client {

using Kind = ClientEvent::Kind;

Known::Record* Known::find(EntityId entity) {
    const auto found = records_.find(entity);
    return found == records_.end() ? nullptr : &found->second;
}

store::Dictionary* Known::global_keys(Meta kind) {
    switch (kind) {
        case Meta::plain: return &plain_;
        case Meta::synced: return &synced_;
        case Meta::local: return &local_;
        default: return nullptr;
    }
}

std::size_t Known::footprint() const {
    constexpr std::size_t node_bytes = 64;
    std::size_t bytes = synced_.footprint() + local_.footprint() + groups_.size() * node_bytes;
    for (const auto& [entity, record] : records_)
        bytes += node_bytes + sizeof record + record.synced.footprint();
    return bytes;
}

Data Known::resolved(const Data& value) const {
    return value.with_entities(
        [&](EntityId entity) { return records_.contains(entity) ? Data(entity) : Data(); });
}

Known::Place Known::get_to_know(EntityId entity, const store::ClassLayout& layout) {
    const auto [place, is_new] = records_.try_emplace(entity);
    place->second.layout = &layout;
    if (is_new) events_->add(Kind::base_object_create, entity, &layout);
    return place;
}

void Known::erase_if_idle(Place place) {
    const auto& [entity, record] = *place;
    if (record.streamed || record.virtual_info || !record.synced.empty()) return;
    events_->add(Kind::base_object_remove, entity, record.layout);
    records_.erase(place);
}

void Known::enter_stream(EntityId entity, const store::ClassLayout& layout) {
    get_to_know(entity, layout)->second.streamed = true;
}

void Known::describe(EntityId entity, GroupId group, std::optional<float> radius) {
    const auto settings = groups_.find(group);
    const float groups_radius =
        settings == groups_.end() ? 0 : settings->second.max_streaming_distance;
    find(entity)->virtual_info = {group, radius.value_or(groups_radius)};
}

void Known::leave_stream(EntityId entity, StreamOutReason reason, Tick tick) {
    const auto place = records_.find(entity);
    Record& record = place->second;
    record.streamed = false;
    record.last_streamed = tick;
    if (record.virtual_info) record.virtual_info->visible = reason != StreamOutReason::hidden;
    if (reason == StreamOutReason::destroyed || reason == StreamOutReason::disconnected ||
        tick < forgotten_before_)
        record.virtual_info.reset();
    erase_if_idle(place);
}

void Known::report(EntityId entity, Meta kind, store::Dictionary::Change change) {
    const auto resolve = [&](const std::optional<Data>& value) {
        return value ? std::optional(resolved(*value)) : std::nullopt;
    };
    events_->add({.kind = Kind::meta_change,
                  .entity = entity,
                  .meta = kind,
                  .name = std::move(change.key),
                  .value = resolve(change.value),
                  .old_value = resolve(change.old_value)},
                 entity ? find(entity)->layout : nullptr);
}

bool Known::apply(const protocol::MetaEntry& entry, const store::ClassLayout& layout) {
    const Data* value = entry.value ? &*entry.value : nullptr;
    if (!store::check_entry(entry.key, value)) return false;
    if (!entry.entity) {
        if (auto change = global_keys(entry.kind)->put(entry.key, value))
            report({}, entry.kind, std::move(*change));
        return true;
    }
    const auto place =
        value == nullptr ? records_.find(entry.entity) : get_to_know(entry.entity, layout);
    if (place == records_.end()) return true;
    if (!unconfirmed_.empty()) unconfirmed_.erase({entry.entity, entry.key});
    auto change = place->second.synced.put(entry.key, value);
    if (change && !entry.silent) report(entry.entity, Meta::synced, std::move(*change));
    erase_if_idle(place);
    return true;
}

void Known::apply(const protocol::GroupEntry& entry) {
    if (entry.settings) {
        groups_[entry.id] = *entry.settings;
    } else {
        groups_.erase(entry.id);
    }
}

void Known::apply(const protocol::Forgetting& forgetting) {
    // One that is streamed again is told of again, after it has left.
    const auto forget = [&](EntityId entity) {
        const auto place = records_.find(entity);
        if (place == records_.end()) return;
        if (!place->second.streamed) place->second.virtual_info.reset();
        erase_if_idle(place);
    };
    std::ranges::for_each(forgetting.entities, forget);
    if (forgetting.before <= forgotten_before_) return;
    forgotten_before_ = forgetting.before;
    const auto is_old = [&](const Record& one) { return one.last_streamed < forgotten_before_; };
    std::ranges::for_each(those_that(is_old), forget);
}

void Known::leave_match(std::vector<EntityId> movers) {
    std::ranges::sort(movers);
    unconfirmed_.clear();
    for (const EntityId entity : those_that([](const Record&) { return true; })) {
        const auto place = records_.find(entity);
        Record& record = place->second;
        if (!std::ranges::binary_search(movers, entity)) record.synced = {};
        for (const auto& [key, value] : record.synced.entries()) unconfirmed_.emplace(entity, key);
        if (!record.streamed) record.virtual_info.reset();
        erase_if_idle(place);
    }
}

void Known::forget_server() {
    for (const Meta kind : {Meta::synced, Meta::local}) {
        for (const std::string& key : global_keys(kind)->keys()) {
            if (auto change = global_keys(kind)->put(key, nullptr))
                report({}, kind, std::move(*change));
        }
    }
    groups_.clear();
    forgotten_before_ = 0;
}

void Known::drop_unconfirmed() {
    for (const auto& [entity, key] : std::exchange(unconfirmed_, {})) {
        const auto place = records_.find(entity);
        if (auto change = place->second.synced.put(key, nullptr))
            report(entity, Meta::synced, std::move(*change));
        erase_if_idle(place);
    }
}

}  // namespace ambit::client

// What a client knows of entities whether it streams them or not, and what belongs to no entity.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "client/event_queue.hpp"
#include "protocol/postings.hpp"
#include "store/dictionary.hpp"

namespace ambit::client {

class Known {
public:
    /// It lasts while it is streamed, has synced keys or is remembered.
    struct Record {
        const store::ClassLayout* layout = nullptr;
        bool streamed = false;
        /// For a virtual entity that is streamed or remembered.
        std::optional<VirtualEntityInfo> virtual_info{};
        Tick last_streamed = 0;
        store::Dictionary synced{}, plain{};
    };

    struct Hash {
        std::size_t operator()(EntityId entity) const noexcept {
            return entity.index ^ std::size_t{entity.generation} << EntityId::index_bits;
        }
    };
    using Records = std::unordered_map<EntityId, Record, Hash>;

    /// The queue must outlive this.
    explicit Known(EventQueue& events) : events_(&events) {}

    bool contains(EntityId entity) const { return records_.contains(entity); }
    /// The entities whose records are `wanted`, in order.
    template <class Wanted>
    std::vector<EntityId> those_that(Wanted wanted) const {
        std::vector<EntityId> entities;
        for (const auto& [entity, record] : records_) {
            if (wanted(record)) entities.push_back(entity);
        }
        std::ranges::sort(entities);
        return entities;
    }
    const std::map<GroupId, Group>& groups() const { return groups_; }
    /// Null if it is not known.
    Record* find(EntityId entity);
    /// Null for stream-synced keys, which are never global.
    store::Dictionary* global_keys(Meta kind);
    std::size_t footprint() const;
    /// With null for each entity that is not known.
    Data resolved(const Data& value) const;

    void enter_stream(EntityId entity, const store::ClassLayout& layout);
    /// For a streamed virtual entity.
    void describe(EntityId entity, GroupId group, std::optional<float> radius);
    /// `tick` is the last at which it is known to have been in the stream.
    void leave_stream(EntityId entity, StreamOutReason reason, Tick tick);
    /// Raises the event for a change to one of the entity's keys, or a global one.
    void report(EntityId entity, Meta kind, store::Dictionary::Change change);

    /// False if it is not legal.
    bool apply(const protocol::MetaEntry& entry, const store::ClassLayout& layout);
    void apply(const protocol::GroupEntry& entry);
    void apply(const protocol::Forgetting& forgetting);
    /// Drops all that is remembered, and the synced keys of all entities but the `movers`.
    void leave_match(std::vector<EntityId> movers);
    /// Deletes those of the movers' keys that have not come again since.
    void drop_unconfirmed();
    /// Drops the rest of what the server has told, since it tells a new connection only what is.
    void forget_server();

private:
    using Place = Records::iterator;

    Place get_to_know(EntityId entity, const store::ClassLayout& layout);
    void erase_if_idle(Place place);

    EventQueue* events_;
    Records records_;
    std::map<GroupId, Group> groups_;
    store::Dictionary plain_, synced_, local_;
    std::set<std::pair<EntityId, std::string>> unconfirmed_;
    Tick forgotten_before_ = 0;
};

}  // namespace ambit::client

// All metadata, and what clients have yet to hear of it. Stream-synced keys travel with an entity's
// large fields. Synced and local keys are posted on bulletins, and so are groups.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/bulletin.hpp"
#include "store/dictionary.hpp"
#include "world/world.hpp"

namespace ambit::server {

using store::EntityIndex;

/// How far one client has read the bulletins. It goes in laps: each lists the subjects that have
/// news, and sends them as they are when their turn comes. So a lap ends however fast keys change.
struct Reader {
    Reader(EntityIndex of, PostingNumber newest, Time now)
        : passed(newest), fresh(newest != 0), caught_up_at(now), player(of) {}

    /// Whether it has been sent all that concerns it up to this posting.
    bool has(PostingNumber number) const { return !fresh && passed >= number; }

    /// The newest posting when its last whole lap began, or when it joined.
    PostingNumber passed;
    /// It has yet to finish a lap; or to finish one in this match.
    bool fresh, fresh_to_match = false;
    Time caught_up_at;
    EntityIndex player;
    MatchId match;
    /// The message that tells it of a change of match, until that is sent.
    std::optional<std::string> new_match;
    /// During a lap, the newest posting when that began.
    std::optional<PostingNumber> lap;
    Fifo<const Posting*> unread;
};

class Metadata {
public:
    /// Stands for the global keys.
    static constexpr EntityIndex no_entity = 0;

    /// The world must outlive this.
    explicit Metadata(world::World& world) : world_(&world) {}

    const store::Dictionary& keys(EntityIndex entity, Meta kind) const;
    /// The key and value must have passed the dictionary's check. A null value deletes.
    std::optional<store::Dictionary::Change> put(EntityIndex entity, Meta kind,
                                                 std::string_view key, const Data* value);
    /// Without settings, the group is gone.
    void post_group(GroupId group, const std::optional<Group>& settings);
    /// Call after the entity has come from that match.
    void note_move(EntityIndex entity, MatchId from);
    /// Call before the entity is destroyed.
    void forget(EntityIndex entity);

    /// Whether any entity has ever had something here for its streamers.
    bool in_use() const { return in_use_; }
    /// The entities that have news for their streamers in this tick.
    const IndexSet& changed() const { return changed_; }
    void note_changed(EntityIndex entity);
    void prefetch(EntityIndex entity) const {
        tables_[static_cast<std::size_t>(Meta::stream_synced)].prefetch(entity);
        journals_.prefetch(entity);
    }
    /// Appends the stream-synced keys that changed after `since`; or all, if that is 0 or too long
    /// ago, and then it gives true.
    bool list_stream_synced(EntityIndex entity, Tick since, std::string& list,
                            std::vector<std::string_view>& scratch) const;

    PostingNumber newest() const { return newest_; }
    /// `movers` are the entities that have come along with it, its player included.
    void enter_match(Reader& reader, MatchId match, std::span<const EntityIndex> movers);
    /// Whether it has anything to read. It passes over what is posted for others alone.
    bool has_news(Reader& reader) const;
    /// Adds messages until the outbox holds `bytes` or the reader has caught up.
    void read(Reader& reader, protocol::Outbox& outbox, std::size_t bytes) const;
    /// Forgets the deletions that every reader has passed, and gives how many remain.
    std::size_t prune(PostingNumber passed);

    void end_tick(Tick tick);

private:
    /// An entity's latest changes to its stream-synced keys.
    struct Journal {
        struct Entry {
            Tick tick = 0;
            std::string key;
        };
        /// It is kept apart, since mostly one key changes again and again.
        Entry newest;
        Fifo<Entry> earlier;
        /// It has every change after this tick.
        Tick start = 0;
    };
    using Tables = absl::flat_hash_map<EntityIndex, store::Dictionary>;

    Tables& tables(Meta kind) { return tables_[static_cast<std::size_t>(kind)]; }
    MatchId match_of(EntityIndex entity) const { return world_->store().standing(entity).match; }
    void publish(EntityIndex entity, Meta kind, std::string_view key, const Data* value);
    void post(Bulletin& bulletin, EntityIndex entity, Meta kind, std::string_view key,
              const Data* value, bool silent);
    void begin_lap(Reader& reader) const;
    void withdraw(EntityIndex entity, MatchId from);
    void record(EntityIndex entity, std::string_view key);

    world::World* world_;
    /// By `Meta`. No dictionary in them is empty.
    std::array<Tables, 4> tables_;
    store::Dictionary nothing_;
    absl::flat_hash_map<EntityIndex, Journal> journals_;
    IndexSet changed_;
    Tick tick_ = 1;
    bool in_use_ = false;

    PostingNumber newest_ = 0;
    Bulletin groups_, global_;
    /// By match, and by player.
    absl::flat_hash_map<std::uint32_t, Bulletin> synced_, local_;
};

}  // namespace ambit::server

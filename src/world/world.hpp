// The entities as things in space: where each is, in which match and dimension, and from how far it
// is seen.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/index_set.hpp"
#include "store/store.hpp"
#include "world/families.hpp"
#include "world/ground_plane.hpp"
#include "world/groups.hpp"
#include "world/matches.hpp"
#include "world/numbering.hpp"
#include "world/travel.hpp"

namespace ambit::world {

/// All that a view needs to know of an entity on every tick, in one 16-byte load. A child has its
/// root's point and reach.
struct alignas(16) Place {
    /// Farther than any two points are apart.
    static constexpr std::uint32_t everywhere = 0x7fff'ffff;
    static constexpr std::uint32_t changed_bit = 0x8000'0000;

    Point at;
    Space space : 31 = 0;
    /// In this tick its streamers have more to look into than its fields.
    bool has_news : 1 = false;
    /// From how far it is seen; 0 if destroyed or unseen. The top bit: it changed this tick.
    std::uint32_t reach_and_changed = 0;

    std::uint32_t reach() const { return reach_and_changed & ~changed_bit; }
    bool changed() const { return (reach_and_changed & changed_bit) != 0; }
};

/// The rest of what decides who gets an entity.
struct Traits {
    /// Its own radius, or below 0 for the usual one. A virtual entity always has one.
    float distance = -1;
    Bucket bucket : 24 = 0;
    bool always_relevant : 1 = false;
    /// The game has withheld this very entity.
    bool withheld : 1 = false;
    /// It or an ancestor was withheld at the last `settle`.
    bool unseen : 1 = false;
    /// It has a parent or a child.
    bool linked : 1 = false;
    /// Its class has `Ownership::nearest`.
    bool migrates : 1 = false;
    /// It has had metadata for its streamers, which they need before they can show it.
    bool has_metadata : 1 = false;
    bool moved : 1 = false;
    /// Nothing of its place but the point changed when it was last settled, or has since.
    bool only_moved : 1 = false;

    bool is_virtual() const { return bucket >= first_group_bucket; }
    EntityType type() const {
        return is_virtual() ? EntityType::virtual_entity : static_cast<EntityType>(bucket);
    }
    /// Whether the reliable stream has something for it, whatever its class.
    bool has_extras() const { return has_metadata || is_virtual(); }
};

class World {
public:
    /// The layouts must outlive the world.
    World(std::span<const store::ClassLayout> layouts, const ServerConfig& config);

    const store::Store& store() const { return store_; }
    void skip_generations(std::uint32_t last) { store_.skip_generations(last); }
    const GroundPlane& plane() const { return plane_; }
    /// By entity index. Positions are those of the last `settle`.
    std::span<const Place> places() const { return places_; }

    std::span<const Traits> traits() const { return traits_; }

    /// Goes up whenever a place may have changed.
    std::uint64_t version() const { return version_; }
    const Travel& travel() const { return travel_; }
    const Numbering& numbering() const { return numbering_; }

    const Families& families() const { return families_; }
    const Groups& groups() const { return groups_; }
    Groups& groups() { return groups_; }
    /// By index.
    std::vector<EntityIndex> members_of(Bucket group) const;
    /// The square of the farthest that any child has ever been from its place, which is its root's.
    std::uint64_t farthest_child() const { return farthest_child_; }
    /// The members of families that have changed, or had one withheld or let out, in this tick.
    const IndexSet& regrouped() const { return regrouped_; }
    bool has_parent(EntityIndex entity) const {
        return traits_[entity].linked && families_.link_of(entity).parent != 0;
    }
    /// Whether it or an ancestor is.
    bool is_withheld(EntityIndex entity) const;
    /// How many virtual entities have ever been destroyed.
    std::uint64_t virtual_deaths() const { return virtual_deaths_; }

    const Matches& matches() const { return matches_; }
    /// Whether their matches and dimensions let `player` see `entity`.
    bool share_space(EntityIndex entity, EntityIndex player) const {
        return matches_.sees(places_[player].space, places_[entity].space);
    }

    void create_match(MatchId match) { matches_.create(match); }
    /// It must be empty.
    void destroy_match(MatchId match) { matches_.destroy(match); }

    EntityId spawn(ClassId class_id, MatchId match, Bucket bucket);
    /// It must have no links.
    void destroy(EntityIndex entity);

    store::Written write(EntityIndex entity, const store::FieldLayout& field, const Value& value) {
        return noting_move(entity, field, store_.write(entity, field, value));
    }
    void write(EntityIndex entity, const store::FieldLayout& field, store::ConstRow from) {
        noting_move(entity, field, store_.write(entity, field, from));
    }
    ItemId new_item_id(EntityIndex entity, const store::FieldLayout& field) {
        return store_.new_item_id(entity, field);
    }
    void edit(EntityIndex entity, const store::FieldLayout& field, const store::ItemEdit& edit) {
        store_.edit(entity, field, edit);
    }
    void touch(EntityIndex entity) { store_.touch(entity); }

    void move_to(EntityIndex entity, MatchId match, Dimension dimension);
    void set_streaming_distance(EntityIndex entity, std::optional<float> distance);
    void set_always_relevant(EntityIndex entity, bool always);
    void set_usual_distance(float distance);
    void set_withheld(EntityIndex entity, bool withheld);
    void note_metadata(EntityIndex entity) { traits_[entity].has_metadata = true; }
    /// A parent of 0 takes the link away. A change of parent starts a new epoch.
    void set_link(EntityIndex child, const Link& link);
    /// Starts a new epoch too.
    void set_owner(EntityIndex entity, EntityId owner);
    void start_epoch(EntityIndex entity);
    /// All that is below it jumps too.
    void note_teleport(EntityIndex entity);

    /// Brings children and places up to date, and gives the entities whose place may have changed
    /// since the last call, destroyed ones included. Valid until the next call.
    std::span<const EntityIndex> settle();
    /// These seal the tick's changes, as the store's do, and flag the places of the entities that
    /// have any.
    void begin_commit(Tick tick);
    void finish_commit(std::span<const EntityIndex> entities) { store_.finish_commit(entities); }
    /// Flags these places too, until the tick ends.
    void flag_news(std::span<const EntityIndex> entities);
    /// Every view has seen the commit, so destroyed entities' indices may be reused.
    void end_tick();

private:
    store::Written noting_move(EntityIndex entity, const store::FieldLayout& field,
                               store::Written written) {
        if (!field.is_position && !field.is_rotation) return written;
        if (traits_[entity].linked) {
            // Children follow exact values, which can change while the codes do not.
            note_move(entity);
        } else if (field.is_position && written == store::Written::new_code) {
            note_step(entity);
        }
        return written;
    }
    void note_step(EntityIndex entity) {
        if (traits_[entity].moved) return;
        traits_[entity].moved = true;
        moved_.push_back(entity);
    }
    void note_move(EntityIndex entity) {
        note_step(entity);
        traits_[entity].only_moved = false;
    }
    void enter_space(EntityIndex entity, MatchId match, Dimension dimension);
    void leave_space(EntityIndex entity);
    void settle(EntityIndex entity);
    void settle_step(EntityIndex entity);
    void note_regrouping(EntityIndex entity);
    void follow_parents();
    void follow(EntityIndex child, const Link& link);
    std::uint32_t reach_of(const Traits& traits) const;

    store::Store store_;
    Matches matches_;
    GroundPlane plane_;
    std::uint32_t default_reach_;
    Travel travel_;
    Numbering numbering_;
    Tick last_tick_ = 0;
    std::uint64_t version_ = 1;
    std::vector<Place> places_;
    std::vector<Traits> traits_;
    std::vector<EntityIndex> moved_, settled_, roots_, with_news_;
    Families families_;
    IndexSet regrouped_;
    Groups groups_;
    std::uint64_t virtual_deaths_ = 0, farthest_child_ = 0;
};

}  // namespace ambit::world

// The entities as things in space: where each is, in which match and dimension, and from how far it
// is seen.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "store/store.hpp"
#include "world/ground_plane.hpp"
#include "world/matches.hpp"

namespace ambit::world {

using store::EntityIndex;

/// All that a view needs to know of an entity on every tick, in one 16-byte load.
struct alignas(16) Place {
    /// Farther than any two points are apart.
    static constexpr std::uint32_t everywhere = 0x7fff'ffff;
    static constexpr std::uint32_t changed_bit = 0x8000'0000;

    Point at;
    Space space = 0;
    /// From how far it is seen; 0 once destroyed. The top bit: it was written or touched this tick.
    std::uint32_t reach_and_changed = 0;

    std::uint32_t reach() const { return reach_and_changed & ~changed_bit; }
    bool changed() const { return (reach_and_changed & changed_bit) != 0; }
};

class World {
public:
    /// The layouts must outlive the world.
    World(std::span<const store::ClassLayout> layouts, const ServerConfig& config);

    const store::Store& store() const { return store_; }
    const GroundPlane& plane() const { return plane_; }
    /// By entity index. Positions are those of the last `settle`.
    std::span<const Place> places() const { return places_; }

    const Matches& matches() const { return matches_; }
    /// Whether their matches and dimensions let `player` see `entity`.
    bool share_space(EntityIndex entity, EntityIndex player) const {
        return matches_.sees(places_[player].space, places_[entity].space);
    }

    MatchId create_match() { return matches_.create(); }
    /// It must be empty.
    void destroy_match(MatchId match) { matches_.destroy(match); }

    EntityId spawn(ClassId class_id, MatchId match);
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
    /// Starts a new epoch too.
    void set_owner(EntityIndex entity, EntityId owner);
    void start_epoch(EntityIndex entity);
    void note_teleport(EntityIndex entity);

    /// Brings the places up to date, and gives the entities whose place may have changed since the
    /// last call, destroyed ones included. Valid until the next call.
    std::span<const EntityIndex> settle();
    /// Seals the tick's changes, and flags the places of the entities that have any.
    void commit(Tick tick);
    /// Every view has seen the commit, so destroyed entities' indices may be reused.
    void end_tick();

private:
    struct Visibility {
        std::uint32_t reach = 0;
        bool always = false;
        bool moved = false;
    };

    store::Written noting_move(EntityIndex entity, const store::FieldLayout& field,
                               store::Written written) {
        if (written == store::Written::new_code && field.is_position) note_move(entity);
        return written;
    }
    void note_move(EntityIndex entity) {
        if (!visibility_[entity].moved) moved_.push_back(entity);
        visibility_[entity].moved = true;
    }

    store::Store store_;
    Matches matches_;
    GroundPlane plane_;
    std::uint32_t default_reach_;
    std::vector<Place> places_;
    std::vector<Visibility> visibility_;
    std::vector<EntityIndex> moved_, settled_;
};

}  // namespace ambit::world

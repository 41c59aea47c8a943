// The entities as things in space: where each is, in which dimension, and from how far it is seen.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "store/store.hpp"
#include "world/ground_plane.hpp"

namespace ambit::world {

using store::EntityIndex;

/// All that a view needs to know of an entity on every tick, in one 16-byte load.
struct alignas(16) Place {
    /// Farther than any two points are apart.
    static constexpr std::uint32_t everywhere = 0x7fff'ffff;
    static constexpr std::uint32_t changed_bit = 0x8000'0000;

    Point at;
    Dimension dimension = 0;
    /// From how far it is seen; 0 once destroyed. The top bit: its small fields changed this tick.
    std::uint32_t reach_and_changed = 0;

    std::uint32_t reach() const { return reach_and_changed & ~changed_bit; }
    bool changed() const { return (reach_and_changed & changed_bit) != 0; }
    bool visible_from(Dimension other) const {
        return dimension == other || dimension == global_dimension;
    }
};

class World {
public:
    /// The layouts must outlive the world.
    World(std::span<const store::ClassLayout> layouts, const ServerConfig& config);

    const store::Store& store() const { return store_; }
    const GroundPlane& plane() const { return plane_; }
    /// By entity index. Positions are those of the last `settle`.
    std::span<const Place> places() const { return places_; }

    EntityId spawn(ClassId class_id);
    void destroy(EntityIndex entity);

    store::Written write(EntityIndex entity, const store::FieldLayout& field, const Value& value) {
        return noting_move(entity, field, store_.write(entity, field, value));
    }
    store::Written write_codes(EntityIndex entity, const store::FieldLayout& field,
                               const store::Word* codes) {
        return noting_move(entity, field, store_.write_codes(entity, field, codes));
    }

    void set_dimension(EntityIndex entity, Dimension dimension);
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
    GroundPlane plane_;
    std::uint32_t default_reach_;
    std::vector<Place> places_;
    std::vector<Visibility> visibility_;
    std::vector<EntityIndex> moved_, settled_;
};

}  // namespace ambit::world

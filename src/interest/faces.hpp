// Which fields of an entity each player gets. An entity with conditions, or with clients on an
// older layout, shows each kind of receiver a face: a copy of its small fields, with a history of
// its own, in which whatever is hidden keeps its initial value. Encoders are given only the face,
// so nothing that they write can depend on a hidden value.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "world/world.hpp"

namespace ambit::interest {

using store::EntityIndex;
using store::FieldMask;

/// Where a receiver's small fields of one entity come from: the entity's own index, or a face.
using Source = std::uint32_t;
inline constexpr unsigned source_bits = 28;

/// A place in the list of layouts: first each class's own, by `ClassId`, and then older ones.
using LayoutIndex = std::uint32_t;

class Faces {
public:
    struct Shown {
        Source source;
        /// Valid until the next `update`.
        const FieldMask* fields;
    };

    /// Both must outlive this.
    Faces(std::span<const store::ClassLayout> layouts, world::World& world);

    /// Whether what a client should be sent for this class takes more than the entity's changed
    /// flag.
    bool is_special(ClassId class_id) const { return classes_[class_id.index].special; }
    bool any_special() const { return any_special_; }
    /// The layout with that many fields, which must be one that the class admits. Faces for it
    /// exist from the next `update` on.
    LayoutIndex use_layout(ClassId class_id, std::size_t field_count);

    void set_autonomous(EntityIndex entity, bool autonomous);
    /// Its owner has it only by being near, and so gets no owner-only field.
    /// Gives whether that changes which fields it may write.
    bool set_passer_by(EntityIndex entity, bool passer_by);
    bool has_passer_by(EntityIndex entity) const {
        return entity < subjects_.size() && subjects_[entity] && subjects_[entity]->passer_by;
    }
    void set_visible(EntityIndex entity, std::uint16_t field, bool visible);
    void set_visible_to(EntityIndex entity, std::uint16_t field, EntityId player,
                        std::optional<bool> visible);
    /// Call before the entity is destroyed.
    void forget(EntityIndex entity);

    /// Copies the tick's changes to the faces. Call just before the world's commit.
    void update(Tick tick);
    void end_tick() { copies_.recycle(); }

    Shown shown_to(EntityId player, EntityIndex entity, LayoutIndex layout) const;
    /// Whether a source of the entity had the field at the last `update`, whatever has changed
    /// since.
    bool showed(EntityIndex entity, Source source, std::uint16_t field) const;
    const world::World& world() const { return *world_; }
    const store::Store& entities() const { return world_->store(); }
    const store::Store& store_of(Source source) const {
        return source < face_bit ? entities() : copies_;
    }
    static EntityIndex index_of(Source source) { return source & (face_bit - 1); }

private:
    static constexpr Source face_bit = 1U << (source_bits - 1);

    struct Class {
        bool hides = false, has_faces = false, special = false;
        /// Those that need faces.
        std::vector<LayoutIndex> layouts_in_use;
    };
    /// One player's exceptions to the custom switches.
    struct Exceptions {
        FieldMask shown, hidden;
        bool operator==(const Exceptions&) const = default;
    };
    struct Role {
        LayoutIndex layout = 0;
        bool owner = false;
        Exceptions exceptions;
        bool operator==(const Role&) const = default;
    };
    struct Face {
        Role role;
        EntityIndex copy = 0;
        FieldMask visible;
        /// The owner writes these itself, and gets them only when an epoch starts.
        FieldMask unechoed;
    };
    struct Subject {
        bool autonomous = false, passer_by = false;
        /// The faces or their masks may be out of date.
        bool stale = true;
        FieldMask switched_on;
        absl::flat_hash_map<EntityId, Exceptions> exceptions;
        std::vector<Face> faces;
    };

    Subject& subject_of(EntityIndex entity);
    Subject& unsettle(EntityIndex entity);
    static Role role_of(const Subject& subject, EntityId player, EntityId owner,
                        LayoutIndex layout);
    void reconcile(Subject& subject, EntityIndex entity);
    void decide(const Subject& subject, Face& face) const;
    void copy(const Face& face, EntityIndex entity, bool everything);

    std::span<const store::ClassLayout> layouts_;
    world::World* world_;
    store::Store copies_;
    std::vector<Class> classes_;
    bool any_special_ = false;
    /// By entity; null unless its class has faces.
    std::vector<std::unique_ptr<Subject>> subjects_;
    /// By player: the entities that have exceptions for it.
    absl::flat_hash_map<EntityId, absl::flat_hash_set<EntityIndex>> excepted_;
    std::vector<Role> roles_;
    FieldMask everything_;
};

}  // namespace ambit::interest

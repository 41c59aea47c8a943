// Keeps one client's objects up to date. Objects wait their turn, and not bunches: each is written
// from the newest values when there is room for it, so nothing stale is ever queued.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <bitset>
#include <optional>
#include <vector>

#include "gateway/commons.hpp"
#include "gateway/crossings.hpp"
#include "server/session.hpp"
#include "server/workspace.hpp"

namespace ambit::gateway {

class Sender {
public:
    Sender(Commons& commons, const Schema& schema);

    /// The layout in which the client gets a class.
    const Layout& layout_of(ClassId class_id) const { return layouts_[class_id.index]; }
    /// With another version than before, every object of the class is sent afresh.
    void set_layout(ClassId class_id, const Layout& layout);

    /// Calls `amend` with the object's mirror if it is in view, and sends any correction that is
    /// then due.
    template <class Amend>
    void amend(ObjectId id, Amend amend) {
        const auto found = slots_.find(id);
        if (found == slots_.end()) return;
        Object& object = *objects_[found->second];
        amend(object.mirror);
        if (object.mirror.has_doubts()) enqueue(object);
    }

    Crossings& crossings() { return crossings_; }

    /// Call once a tick, after the session has looked.
    void note_changes(const interest::Sight& sight, Tick now);
    /// Sends up to `room` bytes. A frame that is larger goes once enough ticks have been saved up.
    void send(server::Session& session, std::size_t room, Tick now, server::Dispatch& dispatch);
    bool owes_any() const { return !queue_.empty(); }

private:
    struct Ticket {
        ObjectId id;
        std::uint32_t slot;
    };
    struct Object {
        EntityId entity;
        Ticket ticket;
        bool queued = false;
        Mirror mirror;
    };
    /// The fields with conditions whose values the client kept when an entity left its view.
    struct Departed {
        std::uint32_t generation;
        store::FieldMask shown;
    };
    struct Saving {
        ObjectId object = 0;
        std::size_t needed_bytes = 0, saved_bytes = 0;
    };

    void note_departures(const interest::View& view);
    void note_new_layouts();
    void note_change(const interest::Sight& sight, Object& object, Tick now);
    void note_arrival(const interest::Sight& sight, std::uint32_t slot);
    Subject subject_of(const interest::Sight& sight, const Object& object) const;
    Bytes frame_for(const Object& object, const Subject& subject);
    void watch_for_crossing(ObjectId id, Tick now);
    void enqueue(Object& object);

    Commons* commons_;
    Crossings crossings_;
    /// By class.
    std::vector<Layout> layouts_;
    /// The classes whose layout has changed since the last tick.
    std::bitset<classes_max> relaid_;
    /// By slot.
    std::vector<std::optional<Object>> objects_;
    /// The slots that hold one of those: as a bit set, and by the object's id.
    std::vector<std::uint64_t> occupied_;
    absl::flat_hash_map<ObjectId, std::uint32_t> slots_;
    /// By entity index, so that it cannot outgrow the world.
    absl::flat_hash_map<store::EntityIndex, Departed> departed_;
    /// The longest waiting first, and by ascending id within a tick.
    std::vector<Ticket> queue_;
    Saving saving_;
    /// A counter shared with other clients would tell this one how much they are sent.
    bunch::Token last_token_ = 0;
};

}  // namespace ambit::gateway

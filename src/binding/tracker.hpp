#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ambit/change_tracker.hpp"
#include "binding/collection_shadow.hpp"
#include "binding/plan.hpp"
#include "binding/value_shadows.hpp"

namespace ambit::binding {

/// The objects of one binding. Each has a slot, which it keeps while it is attached.
class Tracker final : public ChangeSource {
public:
    Tracker(Schema schema, Plan plan, BindingOptions options);
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;
    ~Tracker() override;

    Status attach(Server& server, EntityId entity, void* object);
    void detach(EntityId entity);
    void* find(EntityId entity) const;
    Status mark_dirty(EntityId entity, FieldId field);

    void mark(std::uint32_t slot, MemberIndex member);
    /// The object is being destroyed. Its shadow stays until the tick, in case it has only moved.
    void lose(std::uint32_t slot);

    void collect(Server& server, std::vector<ServerEvent>& failures) override;
    void client_wrote(const Server& server, EntityId entity, FieldId field,
                      std::span<const ItemId> items) override;
    void destroyed(EntityId entity) override { detach(entity); }

private:
    struct Slot {
        std::byte* object = nullptr;  ///< Null if the slot is free, or its object is lost.
        EntityId entity{};
    };
    struct Mark {
        std::uint32_t slot = 0;
        MemberIndex member = 0;
    };

    std::optional<std::uint32_t> slot_of(EntityId entity) const;
    std::uint32_t claim_slot(EntityId entity);
    Status check_attachable(const Server& server, EntityId entity, std::byte* object);
    void link_marks(std::uint32_t slot, Tracker* tracker);
    std::uint8_t& dirty(std::uint32_t slot, MemberIndex member);
    BoundContainer container_of(std::uint32_t slot, const PlannedMember& member);
    CollectionShadow& shadow_of(std::uint32_t slot, const PlannedMember& member);

    void write_first(Server& server, std::uint32_t slot, const PlannedMember& member);
    /// Says whether the member had changed.
    bool write_if_changed(Server& server, std::uint32_t slot, const PlannedMember& member);
    void write(Server& server, std::uint32_t slot, FieldId field, Values values);
    void fail(std::uint32_t slot, Error reason);

    void report_lost();
    void write_marked(Server& server);
    void write_compared(Server& server);
    void audit(Server& server);
    [[noreturn]] void fail_audit(std::uint32_t slot, const PlannedMember& member) const;

    Schema schema_;
    Plan plan_;
    BindingOptions options_;

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> free_slots_;
    std::vector<std::uint32_t> slot_by_entity_index_;
    ValueShadows values_{plan_};
    std::vector<CollectionShadow> collections_;

    /// One flag for each slot and member: it is in `marks_`.
    std::vector<std::uint8_t> dirty_;
    std::vector<Mark> marks_;
    std::vector<EntityId> lost_;
    std::vector<ServerEvent> failures_;
    std::vector<Container::Element> elements_;
};

}  // namespace ambit::binding

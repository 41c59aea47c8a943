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
class Tracker final : public ChangeSource, ChangeDetector {
public:
    Tracker(Schema schema, Plan plan, BindingOptions options);
    ~Tracker() override;

    Status attach(Server& server, EntityId entity, void* object);
    void detach(EntityId entity);
    void* find(EntityId entity) const;
    Status mark_dirty(EntityId entity, FieldId field);

    void collect(Server& server, std::vector<ServerEvent>& failures) override;
    void client_wrote(const Server& server, EntityId entity, FieldId field,
                      std::span<const ItemId> items) override;
    void destroyed(EntityId entity) override { detach(entity); }

private:
    struct Slot {
        std::byte* object = nullptr;  ///< Null if the slot is free, or its object is lost.
        EntityId entity{};
    };

    /// The object's shadow stays until the tick, in case it has only moved.
    void lose(std::uint32_t slot) override;

    std::optional<std::uint32_t> slot_of(EntityId entity) const;
    std::uint32_t claim_slot(EntityId entity);
    Status check_attachable(const Server& server, EntityId entity, std::byte* object);
    void link_marks(std::uint32_t slot, bool tied);
    BoundContainer container_of(std::uint32_t slot, const PlannedMember& member);
    CollectionShadow& shadow_of(std::uint32_t slot, const PlannedMember& member);

    void write_first(Server& server, std::uint32_t slot, const PlannedMember& member);
    /// Says whether the member had changed.
    bool write_if_changed(Server& server, std::uint32_t slot, const PlannedMember& member);
    void write(Server& server, std::uint32_t slot, const PlannedMember& member, Values values);
    void fail(std::uint32_t slot, Error reason);

    void report_lost();
    void write_compared(Server& server);
    [[noreturn]] void fail_audit(std::uint32_t slot, const PlannedMember& member) const;

    Schema schema_;
    Plan plan_;
    BindingOptions options_;

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> free_slots_;
    std::vector<std::uint32_t> slot_by_entity_index_;
    ValueShadows values_{plan_};
    std::vector<CollectionShadow> collections_;

    std::vector<EntityId> lost_;
    std::vector<ServerEvent> failures_;
    std::vector<Container::Element> elements_;
};

}  // namespace ambit::binding

#include "binding/tracker.hpp"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "schema/validation.hpp"
#include "schema/value_shape.hpp"

namespace ambit::binding {
namespace {

std::string entity_name(EntityId entity) {
    return "entity " + std::to_string(entity.index) + " (generation " +
           std::to_string(entity.generation) + ")";
}

DirtyMark& mark_in(std::byte* object, const PlannedMember& member) {
    return *reinterpret_cast<DirtyMark*>(object + *member.mark_offset);
}

bool same_value(const Value& left, const Value& right) {
    const auto equals_right = [&]<class T>(const T& value) {
        if constexpr (std::is_same_v<T, Bytes>) {
            return text_in(left) == text_in(right);
        } else {
            return value == *std::get_if<T>(&right);
        }
    };
    return left.index() == right.index() && std::visit(equals_right, left);
}

}  // namespace

Tracker::Tracker(Schema schema, Plan plan, BindingOptions options)
    : ChangeDetector(plan.members.size()),
      schema_(std::move(schema)),
      plan_(std::move(plan)),
      options_(options) {}

Tracker::~Tracker() {
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) link_marks(slot, false);
}

// ---- Objects and their slots ----

std::optional<std::uint32_t> Tracker::slot_of(EntityId entity) const {
    if (!entity || entity.index >= slot_by_entity_index_.size()) return std::nullopt;
    const std::uint32_t slot = slot_by_entity_index_[entity.index];
    if (slots_[slot].entity != entity) return std::nullopt;
    return slot;
}

std::uint32_t Tracker::claim_slot(EntityId entity) {
    if (free_slots_.empty()) {
        free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
        slots_.emplace_back();
        values_.resize(slots_.size());
        collections_.resize(slots_.size() * plan_.collection_count);
        add_slot();
    }
    const std::uint32_t slot = free_slots_.back();
    free_slots_.pop_back();
    if (entity.index >= slot_by_entity_index_.size())
        slot_by_entity_index_.resize(entity.index + 1);
    slot_by_entity_index_[entity.index] = slot;
    slots_[slot].entity = entity;
    return slot;
}

Status Tracker::check_attachable(const Server& server, EntityId entity, std::byte* object) {
    if (server.schema().classes().data() != schema_.classes().data())
        return Error{Errc::not_allowed, "the binding was made for another server"};
    const Result<ClassId> class_id = server.class_of(entity);
    if (!class_id) return class_id.error();
    if (*class_id != plan_.class_id)
        return Error{Errc::not_allowed, entity_name(entity) + " is of class " +
                                            schema::quoted_name(schema_.info(*class_id).name) +
                                            ", and the binding is for " +
                                            schema::quoted_name(schema_.info(plan_.class_id).name)};
    if (Status located = locate_members(plan_, schema_, object); !located) return located;
    const bool is_marked_elsewhere =
        std::ranges::any_of(plan_.members, [&](const PlannedMember& member) {
            return member.mark_offset && mark_in(object, member).is_tied();
        });
    if (is_marked_elsewhere && find(entity) != object)
        return Error{Errc::not_allowed, "the object is already attached; detach it first"};
    return {};
}

void Tracker::link_marks(std::uint32_t slot, bool tied) {
    if (slots_[slot].object == nullptr) return;
    for (const MemberIndex member : plan_.pushed) {
        if (plan_.members[member].mark_offset)
            tie(mark_in(slots_[slot].object, plan_.members[member]), slot, member, tied);
    }
}

Status Tracker::attach(Server& server, EntityId entity, void* object) {
    auto* bytes = static_cast<std::byte*>(object);
    if (Status legal = check_attachable(server, entity, bytes); !legal) return legal;
    const std::optional<std::uint32_t> held = slot_of(entity);
    const std::uint32_t slot = held ? *held : claim_slot(entity);
    link_marks(slot, false);
    slots_[slot].object = bytes;
    link_marks(slot, true);
    if (held) {
        for (const MemberIndex member : plan_.pushed) mark(slot, member);
    } else {
        for (const PlannedMember& member : plan_.members) write_first(server, slot, member);
    }
    return {};
}

void Tracker::detach(EntityId entity) {
    const auto slot = slot_of(entity);
    if (!slot) return;
    link_marks(*slot, false);
    std::fill_n(collections_.begin() + *slot * plan_.collection_count, plan_.collection_count,
                CollectionShadow());
    slots_[*slot] = {};
    free_slots_.push_back(*slot);
}

void Tracker::lose(std::uint32_t slot) {
    link_marks(slot, false);
    slots_[slot].object = nullptr;
    lost_.push_back(slots_[slot].entity);
}

void* Tracker::find(EntityId entity) const {
    const auto slot = slot_of(entity);
    return slot ? slots_[*slot].object : nullptr;
}

BoundContainer Tracker::container_of(std::uint32_t slot, const PlannedMember& member) {
    return {member, slots_[slot].entity, slots_[slot].object + member.offset, elements_};
}

CollectionShadow& Tracker::shadow_of(std::uint32_t slot, const PlannedMember& member) {
    return collections_[slot * plan_.collection_count + member.collection];
}

Status Tracker::mark_dirty(EntityId entity, FieldId field) {
    const auto slot = slot_of(entity);
    if (!slot) return Error{Errc::unknown_entity, entity_name(entity) + " has no attached object"};
    if (field.class_id != plan_.class_id || field.index >= fields_max ||
        !plan_.member_of_field[field.index])
        return Error{Errc::unknown_field, "the field is not bound to a member"};
    mark(*slot, *plan_.member_of_field[field.index]);
    return {};
}

// ---- From objects to entities ----

void Tracker::fail(std::uint32_t slot, Error reason) {
    failures_.push_back({.kind = ServerEvent::Kind::write_failed,
                         .entity = slots_[slot].entity,
                         .reason = std::move(reason)});
}

void Tracker::write(Server& server, std::uint32_t slot, const PlannedMember& member,
                    Values values) {
    const EntityId entity = slots_[slot].entity;
    const Status written = member.is_record ? server.set_values(entity, member.field, values)
                                            : server.set_value(entity, member.field, values[0]);
    if (!written) fail(slot, written.error());
}

void Tracker::write_first(Server& server, std::uint32_t slot, const PlannedMember& member) {
    const EntityId entity = slots_[slot].entity;
    if (member.container) {
        const std::span<const ItemId> items = server.items(entity, member.field).value();
        for (const ItemId id : std::vector(items.begin(), items.end()))
            server.remove_item(entity, member.field, id).check();
        write_if_changed(server, slot, member);
        return;
    }
    const Values values = values_.take(slot, member, slots_[slot].object);
    // Even a write of the same value would overrule the owner.
    if (member.client_owned &&
        std::ranges::equal(values, server.get_values(entity, member.field).value(), same_value))
        return;
    write(server, slot, member, values);
}

bool Tracker::write_if_changed(Server& server, std::uint32_t slot, const PlannedMember& member) {
    if (member.container) {
        std::vector<Error> refusals;
        const bool changed =
            shadow_of(slot, member).write_changes(server, container_of(slot, member), refusals);
        for (Error& refusal : refusals) fail(slot, std::move(refusal));
        return changed;
    }
    if (!values_.differs(slot, member, slots_[slot].object)) return false;
    // The shadow takes a refused value too, so that it is reported only once.
    write(server, slot, member, values_.take(slot, member, slots_[slot].object));
    return true;
}

void Tracker::report_lost() {
    for (const EntityId entity : lost_) {
        const auto slot = slot_of(entity);
        if (!slot || slots_[*slot].object != nullptr) continue;
        fail(*slot, {Errc::not_allowed,
                     "the object of " + entity_name(entity) + ", of class " +
                         schema::quoted_name(schema_.info(plan_.class_id).name) +
                         ", was destroyed while attached; if it has moved, attach it again"});
        detach(entity);
    }
    lost_.clear();
}

void Tracker::write_compared(Server& server) {
    if (plan_.flat.empty() && plan_.deep.empty()) return;
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
        const std::byte* object = slots_[slot].object;
        if (object == nullptr) continue;
        if (values_.runs_differ(slot, object)) {
            for (const MemberIndex index : plan_.flat) {
                const PlannedMember& member = plan_.members[index];
                if (values_.differs(slot, member, object))
                    write(server, slot, member, values_.take(slot, member, object));
            }
        }
        for (const MemberIndex index : plan_.deep) {
            const PlannedMember& member = plan_.members[index];
            if (member.container || values_.differs(slot, member, object))
                write_if_changed(server, slot, member);
        }
    }
}

void Tracker::fail_audit(std::uint32_t slot, const PlannedMember& member) const {
    abort_with({Errc::not_allowed,
                schema::place_of(schema_, member.field) + " of " +
                    entity_name(slots_[slot].entity) +
                    " changed without being marked; call mark_dirty after writing a push field"});
}

void Tracker::collect(Server& server, std::vector<ServerEvent>& failures) {
    report_lost();
    const auto write_member = [&](std::uint32_t slot, MemberIndex member) {
        return slots_[slot].object != nullptr &&
               write_if_changed(server, slot, plan_.members[member]);
    };
    detect(
        write_member, [&] { write_compared(server); },
        std::span(plan_.pushed).first(options_.audit ? plan_.pushed.size() : 0),
        [&](std::uint32_t slot, MemberIndex member) { fail_audit(slot, plan_.members[member]); });
    std::ranges::move(failures_, std::back_inserter(failures));
    failures_.clear();
}

// ---- From clients to objects ----

void Tracker::client_wrote(const Server& server, EntityId entity, FieldId field,
                           std::span<const ItemId> items) {
    const auto slot = slot_of(entity);
    if (!slot || !plan_.member_of_field[field.index]) return;
    const MemberIndex index = *plan_.member_of_field[field.index];
    const PlannedMember& member = plan_.members[index];
    std::byte* object = slots_[*slot].object;
    if (object == nullptr) {
        // Without the object its shadow cannot follow, so a later attach must start afresh.
        report_lost();
        return;
    }
    if (member.container) {
        shadow_of(*slot, member).copy_back(server, container_of(*slot, member), items);
        // A map cannot hold two items with one key. Comparing removes the spare, and nothing else.
        if (member.container->key) mark(*slot, index);
        return;
    }

    const bool pushed = member.push_based || member.mark_offset;
    const bool game_changed = values_.differs(*slot, member, object);
    const bool unmarked = game_changed && pushed && !is_marked(*slot, index);
    if (unmarked && options_.audit) fail_audit(*slot, member);
    const std::vector<Value> values = server.get_values(entity, field).value();
    values_.assign(*slot, member, values);
    // The game's own change, such as a teleport, is yet to be written, and will overrule this one.
    if (game_changed && !unmarked) return;
    for (std::size_t part = 0; part < values.size(); ++part) {
        const Leaf& leaf = member.leaves[part];
        leaf.write(object + member.offset + leaf.offset, values[part]);
    }
}

}  // namespace ambit::binding

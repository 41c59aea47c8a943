// Converts results for C, and keeps what they point to.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ambit/c/base.h"
#include "capi/inputs.hpp"

namespace ambit::capi {

// ---- These point into their argument, if anywhere. ----

inline ambit_text c_text(std::string_view text) { return {text.data(), text.size()}; }
inline ambit_bytes c_bytes(Bytes bytes) { return {bytes.data(), bytes.size()}; }
inline ambit_vec3 c_vec3(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline ambit_quat c_quat(Quat turn) { return {turn.x, turn.y, turn.z, turn.w}; }
ambit_value c_value(const Value& value);
inline ambit_reason c_reason(const Error& error) {
    return {status_of(error.code), c_text(error.message)};
}

inline std::uint64_t c_id(EntityId entity) { return entity.number(); }
inline std::uint64_t c_id(MatchId match) { return match.number; }
inline std::uint64_t c_id(GroupId group) { return group.number; }
inline std::uint64_t c_id(CallId call) { return call.number; }
inline std::uint64_t c_id(ColshapeId colshape) { return colshape.number; }
inline std::uint64_t c_id(ItemId item) {
    return std::uint64_t{item.generation} << item_index_bits | item.index;
}
inline std::uint64_t c_id(ConnectionId connection) {
    return std::uint64_t{connection.generation} << connection_index_bits | connection.index;
}
inline ambit_class c_id(ClassId class_id) { return class_id.index; }
inline ambit_field c_id(FieldId field) {
    return ambit_field{field.class_id.index} << field_index_bits | field.index;
}

/// Copies of text and bytes that stay where they are as more are added.
class Copies {
public:
    void clear() { kept_.clear(); }
    ambit_text text(std::string_view text);
    ambit_bytes bytes(Bytes bytes);
    ambit_value value(const Value& value);
    /// These two give no bytes for nothing.
    ambit_bytes data(const std::optional<Data>& data);
    ambit_bytes args(const Args& args);

private:
    std::deque<std::string> kept_;
};

/// One handle's results. Each replaces the last one of its type.
class Outputs {
public:
    template <class T>
    static void put(const T& value, T& out) {
        out = value;
    }
    template <class Id, class Number>
        requires requires(Id id) {
            { c_id(id) } -> std::same_as<Number>;
        }
    static void put(Id id, Number& out) {
        out = c_id(id);
    }
    static void put(const Group& group, ambit_group_info& out);
    static void put(const VirtualEntityInfo& info, ambit_virtual_info& out);

    template <class Ids>
        requires requires(Ids ids) { c_id(ids.front()); }
    void put(const Ids& ids, ambit_ids& out) {
        ids_.clear();
        for (const auto id : ids) ids_.push_back(c_id(id));
        out = {ids_.data(), ids_.size()};
    }
    void put(const Value& value, ambit_value& out);
    void put(const std::vector<Value>& values, ambit_values& out);
    void put(const std::optional<Data>& data, ambit_bytes& out);
    void put(std::vector<std::string> texts, ambit_texts& out);
    /// The bytes themselves stay the core's.
    void put(std::span<const Outgoing> messages, ambit_outgoings& out);

private:
    std::vector<std::uint64_t> ids_;
    std::vector<ambit_value> values_;
    std::vector<std::string> strings_;
    std::vector<ambit_text> texts_;
    std::vector<ambit_outgoing> messages_;
    Copies of_value_, of_values_, of_data_;
};

/// A client or a server, for what both can say of an entity.
template <class Core>
Result<ambit_entity_info> describe_entity(const Core& core, EntityId entity, MatchId match) {
    const Result<Dimension> dimension = core.dimension(entity);
    if (!dimension) return dimension.error();
    return ambit_entity_info{.class_id = c_id(*core.class_of(entity)),
                             .dimension = *dimension,
                             .match = c_id(match),
                             .net_owner = c_id(*core.net_owner(entity)),
                             .parent = c_id(*core.parent(entity)),
                             .seat = *core.seat(entity)};
}

/// A batch of a core's events, in C's form.
template <class Event>
struct EventBatch {
    /// `convert(event, copies)` gives an `Event`.
    template <class Core, class Convert>
    void take(Core& core, std::uint64_t kinds, Convert convert) {
        events.clear();
        copies.clear();
        while (const auto event = core.next_event()) {
            if ((kinds >> static_cast<unsigned>(event->kind) & 1U) != 0)
                events.push_back(convert(*event, copies));
        }
    }

    std::vector<Event> events;
    Copies copies;
};

}  // namespace ambit::capi

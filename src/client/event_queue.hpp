#pragma once

#include <cstdint>
#include <utility>

#include "ambit/client_event.hpp"
#include "base/backlog.hpp"
#include "protocol/ledger.hpp"
#include "store/layout.hpp"

namespace ambit::client {

/// All that the frequent kinds of event need.
struct Brief {
    ClientEvent::Kind kind{};
    StreamOutReason reason{};
    EntityId entity{};
    /// Null if there is no entity.
    const store::ClassLayout* layout = nullptr;
    ItemId item{};
    /// A field change stands for all the unread ones of the entity in this slot.
    protocol::Slot slot = 0;
    std::uint16_t field = 0;

    /// As a conversion, so that an event is made in the place where it is wanted.
    explicit operator ClientEvent() const {
        const ClassId class_id = layout == nullptr ? ClassId{} : layout->id;
        return {.kind = kind,
                .entity = entity,
                .class_id = class_id,
                .field = layout == nullptr ? FieldId{} : FieldId{class_id, field},
                .item = item,
                .reason = reason,
                .type = layout == nullptr ? EntityType::object : layout->type};
    }
};

class EventQueue : public Backlog<Brief, ClientEvent> {
public:
    void add(ClientEvent::Kind kind, EntityId entity, const store::ClassLayout* layout = nullptr) {
        push({.kind = kind, .entity = entity, .layout = layout});
    }
    void add(ClientEvent event, const store::ClassLayout* layout = nullptr) {
        const Brief brief{.kind = event.kind, .entity = event.entity, .layout = layout};
        push(brief, std::move(event));
    }
};

}  // namespace ambit::client

// The one gate that clients' writes pass: sender, epoch, authority, bounds and speed, in that
// order. An update is applied whole or not at all.
#pragma once

#include "ownership/owners.hpp"
#include "protocol/large_fields.hpp"
#include "protocol/upload.hpp"
#include "server/event_queue.hpp"
#include "server/session.hpp"

namespace ambit::server {

class Validator {
public:
    Validator(world::World& world, ownership::Owners& owners, EventQueue& events,
              std::uint32_t tick_rate)
        : world_(&world), owners_(&owners), events_(&events), tick_rate_(tick_rate) {}

    void submit(Session& sender, const protocol::Update& update, Time now);
    void submit(Session& sender, const protocol::LargeUpdate& update);

private:
    /// The sender's tenure of the entity; or null, and the update has been counted.
    ownership::Tenure* admit(Session& sender, const store::ClassLayout& layout, EntityId entity,
                             std::uint32_t epoch);
    Status check_speed(const Session& sender, const protocol::Update& update,
                       const store::FieldLayout& position, ownership::Tenure& tenure,
                       Time now) const;
    void refuse(Session& sender, EntityId entity, Error reason);
    /// Also makes the sender, which owns the entity, start again from the server's state.
    void correct(Session& sender, EntityId entity, Error reason);

    world::World* world_;
    ownership::Owners* owners_;
    EventQueue* events_;
    std::uint32_t tick_rate_;
};

}  // namespace ambit::server

// A server, its gateway and stock clients, joined in memory and stepped by hand.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>
#include <vector>

#include "ambit/bunch_session.hpp"
#include "ambit/client.hpp"
#include "ambit/gateway.hpp"
#include "gateway/game.hpp"
#include "support/printing.hpp"

namespace ambit::test {

using bunch::Buffer;
using bunch::Bunch;
using bunch::Change;
using bunch::CollectionDelta;
using bunch::Payload;

/// An object's values by field. A collection is its items as `added`, by ascending id.
using Object = std::map<std::uint32_t, Payload>;

Buffer buffer_of(std::string_view text);
Buffer frame_of(std::uint16_t kind, Bytes body = {});
/// Fails the test if a collection's payload does not follow from the items held.
void apply_changes(const Bunch& bunch, Object& object);

/// A client of the gateway. The test fails if its receiver does not apply a bunch.
struct Guest {
    ConnectionId connection;
    std::vector<bunch::WireSchema> schemas;
    bunch::Receiver receiver{schemas};
    EntityId player{};
    std::uint32_t id = 0;  ///< Its player's.
    std::map<std::uint32_t, Object> objects{};
    bunch::Token last_token = 0;
    /// It has an older layout, and so cannot decode everything.
    bool is_old = false;
    std::optional<Error> closed{};

    /// Of the last tick.
    std::vector<Buffer> frames{};
    std::vector<Bunch> bunches{};
    std::size_t bytes = 0;

    void take(Bytes message);
    const Payload& value(std::uint32_t object, FieldId field) const {
        return objects.at(object).at(field.index);
    }
};

class Rig : public Game {
public:
    explicit Rig(const ServerConfig& config = {});

    /// With versions, it knows the player's and the crate's classes at those.
    Guest& connect(std::optional<std::uint32_t> player_version = {},
                   std::optional<std::uint32_t> crate_version = {});
    /// Connects, asks to be a guest, and steps once.
    Guest& join();
    void send(const Guest& guest, Bytes message);
    /// A bunch with the guest's next token, which it has yet to send.
    Buffer draft(Guest& guest, std::uint32_t object, bool full, std::vector<Change> changes,
                 ClassId class_id = player) const;
    void send_bunch(const Guest& guest, Bytes body);
    /// A full bunch for the guest's own player.
    void propose(Guest& guest, std::vector<Change> changes);
    void step(int ticks = 1);

    /// The next one has the next `serial`.
    EntityId spawn_crate(Vec3 at = {});
    /// The object id under which the guest has this crate, or 0.
    std::uint32_t id_of(const Guest& guest, EntityId entity) const;
    /// A `Slot` as it travels.
    Buffer slot(std::int64_t count, std::string_view label, std::uint32_t maker = 0) const;
    /// Of the updates that were refused since the last call.
    std::vector<Error> refusals();

    Server server;
    Gateway gateway;
    std::list<Guest> guests;
    Time now{};
    /// Is given what is not for a guest.
    std::function<void(const Outgoing&)> other_connections;

private:
    std::int64_t last_serial_ = 0;
};

}  // namespace ambit::test

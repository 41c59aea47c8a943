// A small game on a testbed, with short ways to say the usual things.
#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "ambit/schema_builder.hpp"
#include "support/failure.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit::test {

using Event = ClientEvent::Kind;
using std::chrono::milliseconds;

inline constexpr float speed_max = 30;
inline constexpr std::size_t header_bytes_max = 9;

struct Game {
    /// What a client moves: its player, or a cart that it is given.
    struct Movable {
        ClassId id;
        Field<Vec3> pos;
        Field<float> yaw;
        Field<std::string_view> note;  ///< Large.
        Field<std::int64_t> health;    ///< The only one that the owner may not write.
    };
    struct Crate {
        ClassId id;
        Field<Vec3> pos;
        Field<float> yaw;
        Field<Quat> tilt;
        Field<std::int64_t> health;
        Field<std::string_view> label;  ///< Small.
        Field<std::string_view> story;  ///< Large.
    };

    static Game declare();

    Schema schema;
    Movable player, cart;
    Crate crate;
    ClassId notice;  ///< Has no position.
};

class Scene : public Game, public Testbed {
public:
    explicit Scene(ServerConfig config = {}, std::uint64_t seed = 1);

    /// A client whose player has streamed in at `place`.
    Peer& join(Vec3 place = {}, ClientConfig config = {});
    EntityId spawn_crate(Vec3 place);
    EntityId spawn_cart(Vec3 place, const Peer& owner);
    void move(EntityId entity, Vec3 place);
    /// Long enough for any change to be sent and acknowledged on a good link.
    void settle() { step(12); }
    /// Why the connection is refused, or nothing if it is not.
    std::optional<Error> refusal_of(Schema client_schema);
    std::size_t count(ServerEvent::Kind kind) const;
};

/// The reason for the entity's last stream-out.
std::optional<StreamOutReason> stream_out_reason(const Peer& peer, EntityId entity);

}  // namespace ambit::test

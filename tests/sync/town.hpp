// The ready-made classes on a testbed, with short ways to ask what each end was told.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "support/failure.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit {

inline void PrintTo(const Data& value, std::ostream* out) { *out << value.to_string(); }

}  // namespace ambit

namespace ambit::test {

using Heard = ClientEvent::Kind;
using Raised = ServerEvent::Kind;
using Ids = std::vector<EntityId>;
using Rows = std::vector<std::string>;
using std::chrono::milliseconds;
using std::chrono::seconds;

/// Tests of the largest limits take too long in other builds.
#ifdef NDEBUG
inline constexpr bool optimised = true;
#else
inline constexpr bool optimised = false;
#endif

inline constexpr EntityId nobody{};
inline constexpr Vec3 far_away{5000, 0, 0};
inline constexpr Weather storm{0.3, 0.2, milliseconds(60), milliseconds(120)};
inline constexpr std::nullopt_t absent = std::nullopt;

struct Classes {
    struct Body {
        ClassId id;
        Field<Vec3> pos;
        Field<Quat> rot;
    };

    static Classes declare();

    Schema schema;
    Body player, vehicle, ped, object, marker;
    Body pickup;     ///< A second virtual class, which has `amount`.
    Body tree;       ///< No client can own it. It has two seats.
    Body ghost;      ///< Only its owner sees its position.
    Body van;        ///< A second vehicle, which has `radio`.
    Body drone;      ///< Its position is not echoed to its owner.
    ClassId notice;  ///< Has no position.
    Field<Vec3> velocity;
    Field<std::int64_t> gear;     ///< A vehicle's owner writes it.
    Field<std::int64_t> fuel;     ///< A vehicle's `owner_only` field.
    Field<std::string_view> log;  ///< A vehicle's large field.
    Field<std::int64_t> amount;
    Field<std::int64_t> radio;  ///< Both `owner_only` and client-owned.
};

inline std::string text_of(const std::optional<Data>& value) {
    return value ? value->to_string() : "absent";
}

template <class Part>
void print(std::ostream& out, const Part& part) {
    if constexpr ((std::is_enum_v<Part> && !std::same_as<Part, Errc>) || std::same_as<Part, Seat>) {
        out << static_cast<int>(part);
    } else if constexpr (std::same_as<Part, Args>) {
        out << text_of(Data::list(part));
    } else if constexpr (std::same_as<Part, Error>) {
        out << part.code;
    } else if constexpr (requires { part.number; }) {
        out << part.number;
    } else if constexpr (requires { out << part; }) {
        out << part;
    } else {
        out << text_of(part);
    }
    out << ' ';
}

/// Values side by side, for comparing events in a form that reads well when they differ.
template <class... Parts>
std::string row(const Parts&... parts) {
    std::ostringstream out;
    (print(out, parts), ...);
    return out.str();
}

/// These members of each event of one kind, in order.
template <class Event, class... Members>
Rows rows_of(const std::vector<Event>& events, typename Event::Kind kind, Members... members) {
    Rows rows;
    for (const Event& event : events) {
        if (event.kind == kind) rows.push_back(row(event.*members...));
    }
    return rows;
}

template <class... Members>
Rows heard(const Peer& peer, Heard kind, Members... members) {
    return rows_of(peer.events, kind, members...);
}

class Town : public Classes, public Testbed {
public:
    explicit Town(ServerConfig config = {}, std::uint64_t seed = 1);

    /// A client whose player has streamed in at `place`.
    Peer& join(Vec3 place = {});
    EntityId spawn(const Body& body, Vec3 place = {});
    void teleport(EntityId entity, Vec3 place) { server.teleport(entity, place).check(); }
    Vec3 place_of(EntityId entity) const;
    EntityId owner_of(EntityId entity) const { return server.net_owner(entity).value(); }
    void reconfigure(const std::function<void(ServerConfig&)>& change);

    /// Long enough for any change to be sent and acknowledged on a good link.
    void settle() { step(12); }
    /// Settles, and forgets every event so far.
    void start_afresh();

    template <class... Members>
    Rows raised(Raised kind, Members... members) const {
        return rows_of(events, kind, members...);
    }
    /// The newest event of a kind. There must be one.
    ServerEvent last(Raised kind) const;
};

ClientEvent last_heard(const Peer& peer, Heard kind);
/// The kinds of the events about an entity, in order, less its changes of field.
std::vector<Heard> story_of(const Peer& peer, EntityId entity);
/// Where the first event of a kind about an entity stands among the peer's. There must be one.
std::size_t turn_of(const Peer& peer, Heard kind, EntityId entity);
Ids sorted(Ids ids);
/// A number inside this many lists.
Data nested(std::size_t depth);

/// The outcomes of calls that must all fail in one way.
using Failures = std::vector<std::optional<Errc>>;
testing::AssertionResult all_are(Errc code, const Failures& failures);

}  // namespace ambit::test

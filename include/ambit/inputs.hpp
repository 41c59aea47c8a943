// Server-simulated play. A client sends only its input, one for each tick, and the game's one step
// function turns that into motion: on the server for real, and on the client as a prediction.
//
//     void move(ambit::Step& step);
//     while (Step* step = server.next_step()) move(*step);  // before each tick
//     while (Step* step = client.next_step()) move(*step);  // after each update
#pragma once

#include <cstdint>

#include "ambit/types.hpp"

namespace ambit {

/// A new value for one member of the input.
struct InputValue {
    InputValue(std::uint16_t member, Value given) : index(member), value(given) {}
    template <class T, ValueFor<T> V>
    InputValue(InputField<T> member, const V& given)
        : index(member.index), value(Field<T>::wrap(given)) {}

    std::uint16_t index;
    Value value;
};

/// The world as one client had it on its screen. The server clamps the time to the last tick, and
/// to `rewind_max_ms` before the coming one.
struct Viewing {
    EntityId player{};
    /// That client's `Client::render_time`.
    Time time{};
};

enum class StepKind : std::uint8_t {
    /// The first time that this input is run on this end. Sounds and shots belong here.
    fresh,
    /// On a client: it is run again, after a correction.
    replay,
    /// On a client: the next tick's input as it stands so far, so that drawing need not wait.
    preview,
};

/// One tick of one player. It lasts until the next call of `next_step`, `tick` or `update`.
///
/// Both ends see the input and the fields quantised, and every write is rounded at once. So the
/// same function gives the same result on both, and a change below a field's precision is lost.
class Step {
public:
    EntityId player{};
    Tick tick = 0;
    /// The length of a tick.
    float seconds = 0;
    StepKind kind = StepKind::fresh;
    /// On the server: no input came in time for this tick. The last one stands in for a quarter of
    /// a second, and after that the initial values do.
    bool missing = false;
    /// The input's members, in order.
    Values inputs{};
    /// What the client was drawing when it made the input. The server has clamped it.
    Time view_time{};

    Viewing viewing() const { return {player, view_time}; }

    /// The handle must be one of the player's class.
    template <class T>
    T input(InputField<T> member) const {
        return Field<T>::unwrap(inputs[member.index]).value();
    }

    /// Any field of the player that holds one value. On a client, one that is not `predicted` is as
    /// the server last sent it.
    template <class T>
    Result<T> get(Field<T> field) const {
        return Field<T>::unwrap(get_value(field));
    }
    /// Fails with `not_allowed` unless the field is `predicted`, and otherwise as `Server::set`.
    template <class T, ValueFor<T> V = T>
    Status set(Field<T> field, const V& value) {
        return set_value(field, Field<T>::wrap(value));
    }
    virtual Result<Value> get_value(FieldId field) const = 0;
    virtual Status set_value(FieldId field, const Value& value) = 0;

protected:
    ~Step() = default;
};

/// Where a ray enters an entity's hitbox.
struct Hit {
    EntityId entity;
    /// 0 if the ray starts inside.
    float distance = 0;
    Vec3 point;
};

}  // namespace ambit

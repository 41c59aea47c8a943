// How every Ambit call reports failure. Nothing in the library throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace ambit {

/// The kind of a failure. The numbers travel when a connection closes, so they never change.
enum class Errc : std::uint8_t {
    closed = 0,          ///< The connection was ended on purpose.
    bad_schema = 1,      ///< A class or field declaration is not legal.
    bad_config = 2,      ///< A setting or an input file is not legal.
    unknown_class = 3,   ///< The schema has no such class.
    unknown_field = 4,   ///< The entity's class has no such field.
    unknown_entity = 5,  ///< The id is null or stale, or this client does not stream the entity.
    wrong_type = 6,      ///< The value is not of the field's type.
    out_of_range = 7,    ///< Outside the declared bounds, too long, or not finite.
    bad_text = 8,        ///< A string is not UTF-8.
    not_owner = 9,       ///< Only the entity's owner may write to it.
    server_only = 10,    ///< Only the server may write this field.
    too_fast = 11,       ///< A move was faster than the position's `max_speed`.
    not_allowed = 12,    ///< The call makes no sense for this entity.
    full = 13,           ///< Every player slot or entity id is taken.
    update_needed = 14,  ///< The two ends differ in protocol version or schema.
    malformed = 15,      ///< The other end sent bytes that do not decode.
    timed_out = 16,      ///< The other end stopped answering.
    kicked = 17,         ///< Server code removed the player.
    network = 18,        ///< A socket or the connection failed.
    untrusted = 19,      ///< The server did not prove who it is.
    rate_limited = 20,   ///< The sender went past a rate limit.
    unknown_item = 21,   ///< The collection has no item with this id.
    unknown_match = 22,  ///< The match has been destroyed, or never was.
    cooldown = 23,       ///< A client changed a field again too soon.
    vetoed = 24,         ///< The game's veto hook refused a client's change.
    declined = 25,       ///< Server code turned the connection away.
    rejected = 26,       ///< The other end answered a call with an error.
    unknown_id = 27,     ///< The group, colshape, call or connection is gone, or never was.
    bad_argument = 28,   ///< In C: a null pointer, a stale handle, or an unknown enumerator.
    unauthorized = 29,   ///< The client's token is missing, forged or out of date.
    stopped = 30,        ///< The server is shutting down, and may be back.
    moved = 31,          ///< The player is on its way to another server, or has come from one.
};

/// The enumerator's spelling, such as "out_of_range"; "unknown" for any other number.
std::string_view name_of(Errc code);

/// A failure: `code` is for programs, and `message` names the cause for people.
struct Error {
    Errc code = Errc::closed;
    std::string message;
};

/// Prints the error to standard error and aborts.
[[noreturn]] void abort_with(const Error& error);

/// A value, or the reason why there is none. A call that fails has changed nothing.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }

    /// The value. After a failure these abort with the error's message.
    T& value() & { return checked(*this); }
    const T& value() const& { return checked(*this); }
    T value() && { return std::move(checked(*this)); }
    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(value()); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

    /// Only after a failure.
    const Error& error() const { return std::get<1>(state_); }

private:
    template <class Self>
    static auto& checked(Self& self) {
        if (!self) abort_with(self.error());
        return std::get<0>(self.state_);
    }

    std::variant<T, Error> state_;
};

/// Success, or the reason for a failure.
class [[nodiscard]] Status {
public:
    Status() noexcept : error_(std::nullopt) {}
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }

    /// Aborts with the error's message after a failure. For calls that only a bug can fail.
    void check() const {
        if (error_) abort_with(*error_);
    }

    /// Only after a failure.
    const Error& error() const { return *error_; }  // NOLINT(bugprone-unchecked-optional-access)

private:
    std::optional<Error> error_;
};

}  // namespace ambit

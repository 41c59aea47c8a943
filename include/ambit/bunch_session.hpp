// The two halves of a client that speaks bunches: a draft to write one, and a receiver to read
// them.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ambit/bunch_frames.hpp"

namespace ambit::bunch {

/// A bunch being written, with its fields in any order. One bad call fails the whole draft: later
/// calls do nothing, and `finish` gives the first fault. A number out of range is clamped.
class Draft {
public:
    static Draft full(WireSchema schema, std::uint32_t object_id, Token result_id);
    static Draft delta(WireSchema schema, std::uint32_t object_id, Token result_id, Token base_id);

    Draft& boolean(std::uint32_t field, bool value) { return set(field, value); }
    Draft& integer(std::uint32_t field, std::int64_t value) { return set(field, value); }
    Draft& scalar(std::uint32_t field, float value) { return set(field, value); }
    Draft& vector3(std::uint32_t field, Vec3 value) { return set(field, value); }
    Draft& quaternion(std::uint32_t field, Quat value) { return set(field, value); }
    Draft& bytes(std::uint32_t field, Bytes value) {
        return set(field, Buffer(value.begin(), value.end()));
    }
    Draft& collection(std::uint32_t field, CollectionDelta value) {
        return set(field, std::move(value));
    }
    Draft& set(std::uint32_t field, Payload value);

    /// Of the calls so far.
    Verdict verdict() const { return verdict_; }
    /// Appends the encoded bunch. It may be called again.
    Verdict finish(Buffer& out) const;
    /// The bunch itself, as for `encode_coalesced`.
    Result<Bunch> into_bunch() &&;

private:
    Draft(WireSchema schema, const Header& header);

    WireSchema schema_;
    Bunch bunch_;
    std::vector<bool> given_;
    Verdict verdict_;
};

enum class Outcome : std::uint8_t {
    applied,     ///< The game should take the changes in `Receiver::bunch`.
    stale,       ///< The object is already at this token or a later one.
    needs_full,  ///< A delta from a state that the receiver does not hold.
    malformed,   ///< See the `verdict`.
};

struct Receipt {
    Outcome outcome = Outcome::malformed;
    Verdict verdict{};
    std::uint32_t object_id = 0;  ///< 0 if malformed.
    /// Which of the receiver's schemas an applied bunch has.
    std::size_t schema_index = 0;
};

/// The format's stock receiver. It keeps tokens, not values, and only `applied` changes them.
class Receiver {
public:
    explicit Receiver(WireSchema schema);
    /// For objects of several classes. A full bunch picks the first schema with its hash and
    /// version, and a delta has its object's; one for an unknown object `needs_full`.
    explicit Receiver(std::vector<WireSchema> schemas);

    Receipt apply(Bytes body);
    /// An envelope of any kind but `kind_rep_delta` is malformed, with `wrong_kind`.
    Receipt apply(const Envelope& envelope);
    /// The last bunch that was applied. Valid until the next one is.
    const Bunch& bunch() const { return applied_; }

    /// The last token applied to the object, which its next delta must have as its base.
    std::optional<Token> baseline(std::uint32_t object_id) const;
    /// One for every object ever applied, by ascending id. Asking clears nothing.
    std::vector<Ack> acks() const;
    /// Appends those as an ack body. Past `ack_entries_max` objects it fails with `over_cap`: give
    /// `encode_acks` a part of them at a time.
    Verdict ack_body(Buffer& out) const { return encode_acks(acks(), out); }

private:
    struct Object {
        AckWindow window;
        std::size_t schema_index = 0;
    };

    Receipt apply_as(std::size_t schema_index, Bytes body);

    std::vector<WireSchema> schemas_;
    std::unordered_map<std::uint32_t, Object> objects_;
    Bunch applied_, incoming_;
};

}  // namespace ambit::bunch

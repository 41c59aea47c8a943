// How coding a bunch, or a body that travels with bunches, can fail.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ambit/result.hpp"

namespace ambit::bunch {

enum class Fault : std::uint8_t {
    none,
    truncated,        ///< The input ends before its last element does.
    padding,          ///< A spare byte, or a set bit, follows the last element.
    varint,           ///< A varint is not in its shortest form, or is too large for its place.
    zero_token,       ///< `result_id`, or a delta's `base_id`, is 0.
    schema_mismatch,  ///< A full bunch has another hash or layout version.
    code_range,       ///< A code is above its codec's largest.
    over_cap,         ///< A length or a count is above its codec's limit, or the format's.
    over_budget,      ///< The bytes and collection entries together are above `decode_budget`.
    duplicate_id,     ///< One collection payload names an item twice.
    length,           ///< A frame's or a slice's length is impossible.
    field_range,      ///< The schema has no such field.
    duplicate_field,  ///< A field is given twice.
    wrong_kind,       ///< A value, or an envelope, is not of the kind that is due.
    not_a_number,     ///< A scalar or an axis is NaN.
};

/// The enumerator's spelling, such as "over_cap".
std::string_view name_of(Fault fault);

/// Success, or a fault. Unlike a `Status` it never allocates, so hostile input is cheap to refuse.
class [[nodiscard]] Verdict {
public:
    Verdict() = default;
    Verdict(Fault fault, std::optional<std::uint32_t> field = {})
        : fault_(fault), has_field_(field), field_(field.value_or(0)) {}

    explicit operator bool() const { return fault_ == Fault::none; }
    Fault fault() const { return fault_; }
    /// The field at fault, if it is one field's.
    std::optional<std::uint32_t> field() const {
        return has_field_ ? std::optional(field_) : std::nullopt;
    }

    /// Only after a failure. The message starts with the fault's name.
    Error error() const;
    /// Aborts with that message after a failure. For calls that only a bug can fail.
    void check() const {
        if (!*this) abort_with(error());
    }

private:
    Fault fault_ = Fault::none;
    bool has_field_ = false;
    std::uint32_t field_ = 0;
};

}  // namespace ambit::bunch

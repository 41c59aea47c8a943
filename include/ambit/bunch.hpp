// Bunches: changes to one object as absolute values, bit for bit as Citadel's NetworkPeer writes
// them.
//
// Every encoder here appends to its buffer, and leaves it as it was after a failure. Every decoder
// replaces its result, reusing the memory, and leaves it empty after a failure.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "ambit/bunch_schema.hpp"
#include "ambit/bunch_verdict.hpp"

namespace ambit::bunch {

inline constexpr std::uint32_t value_bytes_max = 1U << 20U;
/// In the three lists of one collection payload together.
inline constexpr std::uint32_t entries_max = 65'536;
inline constexpr std::uint32_t coalesced_bunches_max = 4096;
/// Decoding one body may cost this much: 1 for each collection entry and each byte of a value.
inline constexpr std::uint32_t decode_budget = 4U << 20U;

using Buffer = std::vector<std::uint8_t>;

/// Names an object's state after one bunch. 0 is never legal.
using Token = std::uint64_t;

/// The value of a collection's item. The alternatives are in the order of `Kind`.
using Item = std::variant<bool, std::int64_t, float, Buffer, Vec3, Quat>;

struct Entry {
    ItemId id;
    std::uint64_t key = 0;  ///< Rises with each edit of the item.
    Item value;
    bool operator==(const Entry&) const = default;
};

/// Apply the lists in this order. In a full bunch from a server, clear the collection first.
struct CollectionDelta {
    std::vector<ItemId> removed{};
    std::vector<Entry> added{}, changed{};
    bool operator==(const CollectionDelta&) const = default;
};

using Payload = std::variant<bool, std::int64_t, float, Buffer, Vec3, Quat, CollectionDelta>;

struct Change {
    std::uint32_t field = 0;
    Payload value;
    bool operator==(const Change&) const = default;
};

struct Header {
    std::uint32_t object_id = 0;
    bool is_full = false;
    Token result_id = 0;
    Token base_id = 0;  ///< Of a delta. A full bunch ignores it, and decodes it as 0.
    bool operator==(const Header&) const = default;
};

struct Bunch {
    Header header;
    /// The encoder takes any order, and the decoder gives them by ascending field.
    std::vector<Change> changes{};
    bool operator==(const Bunch&) const = default;
};

/// Numbers are clamped into range, and what is not a rotation becomes the identity.
Verdict encode(const WireSchema& schema, const Bunch& bunch, Buffer& out);
Verdict decode(const WireSchema& schema, Bytes body, Bunch& out);

/// Several bunches of one class in one body. Nothing tells this form from a single bunch, so send
/// it only to a peer that expects it; the gateway does not.
Verdict encode_coalesced(const WireSchema& schema, std::span<const Bunch> bunches, Buffer& out);
Verdict decode_coalesced(const WireSchema& schema, Bytes body, std::vector<Bunch>& out);

/// A record travels as a bytes value: its members back to back, each as `WireCodec::of` says, and
/// padded to a whole byte. `record` is a field or an item of a `Schema`. A fault's field is the
/// member's place.
Verdict encode_record(const FieldInfo& record, std::span<const Item> members, Buffer& out);
Verdict decode_record(const FieldInfo& record, Bytes value, std::vector<Item>& out);

}  // namespace ambit::bunch

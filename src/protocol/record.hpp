// A record: what one frame says about one slot. It starts with its kind, whose code depends on
// whether the ledger has the slot as established.
//
//   established  any other  delta     the first group of tracked lanes (a 0 bit if there is none),
//                                     then each other group that differs among the baselines
//                1110       delta     the same, then a list of the other fields that changed
//                11110      absolute  every tracked field whole; a bit, and if set a list of others
//                11111      leave     0 out of range, 10 destroyed, 11 hidden
//   not yet      0          keyframe  class, id, standing, every small field whole, the visit; in a
//                                     class with no large field, a bit: a message is awaited
//                10         absolute  class, then as above
//                11         leave     as above
//
// No group starts with 111: see `group_codes.hpp`.
// Where fields go whole, one that may be hidden starts with a bit: 0 if it has its initial value.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "ambit/client_event.hpp"
#include "protocol/field_codes.hpp"
#include "protocol/head_start.hpp"
#include "protocol/prediction.hpp"
#include "store/store.hpp"

namespace ambit::protocol {

/// The schema's limits keep keyframes and absolute records below this. A delta can exceed it, and
/// must then be replaced by an absolute record.
inline constexpr std::size_t record_bits_max = 7680;
/// Room to write any record, such a delta included.
inline constexpr std::size_t record_buffer_bytes = 4096;

enum class RecordKind : std::uint8_t { delta, delta_with_list, absolute, leave, keyframe };

/// `since` is the newest baseline's tick: plain fields that changed after it are sent.
void put_delta(BitWriter& out, const store::Snapshot& now, const BaselineRows& rows,
               const Predictor& predictor, Tick since, HeadStart head_start = {});
/// Then the head start's bits are all that `put_delta` would write.
inline bool is_whole_delta(HeadStart head_start, const Material& material, Tick since) {
    const auto& [now, rows] = material;
    if (!head_start.is_plain || now.plain_changed > since) return false;
    for (std::size_t i = now.layout->groups.front().size; i < now.layout->tracked_words; ++i) {
        if (((now.row[i] ^ rows[0][i]) | (rows[0][i] ^ rows[1][i]) | (rows[1][i] ^ rows[2][i])) !=
            0)
            return false;
    }
    return true;
}
/// Without `since` every plain field is sent, but for the initial-only ones.
void put_absolute(BitWriter& out, const store::Snapshot& now, std::optional<Tick> since,
                  bool established, std::size_t class_count);
void put_leave(BitWriter& out, bool established, StreamOutReason reason);

struct Identity {
    EntityId entity;
    /// Counts the entities that have used the slot, to pair the keyframe with reliable messages.
    std::uint32_t visit = 0;
    /// The entity is not complete without the visit's first `large_fields`.
    bool awaits_large = false;
};
void put_keyframe(BitWriter& out, const store::Snapshot& now, const Identity& identity,
                  std::size_t class_count);

inline RecordKind get_record_kind(BitReader& in, bool established) {
    if (established) {
        if (in.peek() >> 61U != 0b111) return RecordKind::delta;
        in.skip(3);
    }
    if (!in.get_bit()) return established ? RecordKind::delta_with_list : RecordKind::keyframe;
    return in.get_bit() ? RecordKind::leave : RecordKind::absolute;
}

// The readers start after the kind and the class. They update `row`, which holds the slot's newest
// state, and fail on any value that is not legal.

void get_delta(BitReader& in, const store::ClassLayout& layout, RecordKind kind,
               const BaselineRows& rows, const Predictor& predictor, Word* row);
void get_absolute(BitReader& in, const store::ClassLayout& layout, Word* row);

StreamOutReason get_leave(BitReader& in);
Identity get_keyframe(BitReader& in, const store::ClassLayout& layout, Word* row);

}  // namespace ambit::protocol

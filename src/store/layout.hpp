// Where each field of a class sits in an entity's row of 32-bit words:
//
//   | tracked numbers | plain numbers, short text and records | standing | exact reals |
//
// Both ends derive the same layout from the schema, and the stream is coded in its terms.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "ambit/schema.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::store {

using Word = std::uint32_t;
using FieldMask = std::bitset<fields_max>;

/// No entity's index is wider.
inline constexpr unsigned entity_index_bits = 23;

/// How a field travels.
enum class Storage : std::uint8_t {
    tracked,  ///< Keeps a history and is sent as a residual: reals, and ints above 8 bits.
    plain,    ///< Sent whole when it changes: other numbers, references, records and short text.
    large,    ///< Long text and collections: kept beside the row and sent reliably.
};

/// One word of a number's code. A code wider than a word takes two lanes, high word first.
struct Lane {
    std::uint8_t width = 0;
    Word largest = 0;
};

/// Neighbouring tracked lanes that are predicted and coded together. A quaternion has its own.
struct LaneGroup {
    static constexpr unsigned size_max = 4;
    using Words = std::array<Word, size_max>;

    /// For each lane: 32 less its width, or for a quaternion less a component's; its largest code;
    /// and all ones unless it is an angle, whose pace changes in steps.
    Words spare_bits{}, largest{}, accelerates{};
    std::uint16_t first = 0;
    std::uint8_t size = 0;
    bool is_quaternion = false;
};

/// What an entity has whatever its class. It changes and travels like one more plain field.
struct Standing {
    Dimension dimension = 0;
    MatchId match{};
    std::uint32_t teleports = 0;

    // A virtual entity's row has no room for the rest.
    EntityId owner{};
    /// Rises whenever the owner must start again from the server's state.
    std::uint32_t epoch = 0;
    /// What it sits in or is attached to.
    EntityId parent{};
    std::uint32_t seat = on_foot;

    bool operator==(const Standing&) const = default;
};

inline constexpr std::size_t virtual_standing_bytes = offsetof(Standing, owner);

/// A field, a record's member or a collection's item.
struct FieldLayout {
    FieldType type = FieldType::boolean;
    Storage storage = Storage::plain;
    Condition condition = Condition::none;
    bool client_owned = false, predicted = false;
    bool is_position = false, is_rotation = false;
    std::uint16_t index = 0;
    /// The field's words in the row. Short text is its length and then its bytes, zero-filled; a
    /// reference is an index and a generation; a record is its members' words.
    std::uint16_t first = 0, words = 0;
    /// The same for its real numbers as they were written.
    std::uint16_t exact = 0, exact_words = 0;
    /// For a large field, its place among the row's texts or among its collections.
    std::uint16_t place = 0;
    std::uint32_t bits = 0, max_length = 0;
    std::int64_t int_min = 0;
    std::uint64_t int_span = 0;
    std::array<wire::ScalarCodec, 3> axes;
    std::vector<Lane> lanes;
    /// A record's members, in the same row. Or a collection's item, in a row of its own.
    std::vector<FieldLayout> members;
    const FieldInfo* info = nullptr;

    bool is_text() const { return type == FieldType::string || type == FieldType::bytes; }
    bool is_real() const {
        return type == FieldType::scalar || type == FieldType::vector3 ||
               type == FieldType::quaternion || type == FieldType::angle;
    }
    bool is_collection() const { return type == FieldType::collection; }
    /// Some clients may not get it.
    bool hideable() const {
        return condition != Condition::none && condition != Condition::initial_only;
    }
    /// What holds one `Value` each: a record's members, or else the field itself.
    std::span<const FieldLayout> parts() const {
        return type == FieldType::record ? std::span(members) : std::span(this, 1);
    }
    /// These two are for a collection.
    const FieldLayout& item() const { return members.front(); }
    std::size_t item_words() const { return std::size_t{item().exact} + item().exact_words; }
};

struct ClassLayout {
    /// With `field_count`, an older layout of the class.
    ClassLayout(const Schema& schema, ClassId class_id, std::size_t field_count = fields_max);

    /// The standing's number in dirty masks and field lists.
    std::uint16_t standing_index() const { return static_cast<std::uint16_t>(fields.size()); }
    /// Null if the class has none.
    const FieldLayout* position() const {
        return info->position ? &fields[*info->position] : nullptr;
    }
    /// Whether any client that streams an entity with no owner may write the field.
    bool takes_ownerless(const FieldLayout& field) const {
        return info->takes_ownerless_writes() && field.client_owned &&
               (field.is_position || field.is_rotation);
    }
    Standing standing(const Word* row) const {
        Standing result;
        // Two copies of fixed sizes are inlined, where one of either size would be a call.
        if (is_virtual) {
            std::memcpy(static_cast<void*>(&result), row + standing_first, virtual_standing_bytes);
        } else {
            std::memcpy(static_cast<void*>(&result), row + standing_first, sizeof result);
        }
        return result;
    }
    void set_standing(Word* row, const Standing& standing) const;

    ClassId id;
    const ClassInfo* info;
    EntityType type;
    bool is_virtual;
    std::vector<FieldLayout> fields;
    std::vector<std::uint16_t> large_fields;
    std::uint16_t texts = 0, collections = 0;
    /// All the tracked words, in order.
    std::vector<LaneGroup> groups;
    /// The tracked fields with a code of two lanes, whose range the lanes alone do not show.
    std::vector<std::uint16_t> wide_fields;
    std::uint16_t tracked_words = 0;
    /// The words that travel: all but the exact reals.
    std::uint16_t coded_words = 0;
    /// Where the standing starts.
    std::uint16_t standing_first = 0;
    /// A new entity's whole row.
    std::vector<Word> initial_row;
    /// A record in a row of its own, and that row before a client has set anything.
    FieldLayout input;
    std::vector<Word> initial_input;
};

/// Every class's layout, by `ClassId`. The schema must outlive them.
std::vector<ClassLayout> lay_out(const Schema& schema);

}  // namespace ambit::store

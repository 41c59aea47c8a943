// Where each field of a class sits in an entity's row of 32-bit words:
//
//   | tracked numbers | plain numbers and short text | standing | exact reals |
//
// Both ends derive the same layout from the schema, and the stream is coded in its terms.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ambit/schema.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::store {

using Word = std::uint32_t;

/// How a field travels.
enum class Storage : std::uint8_t {
    tracked,  ///< Keeps a history and is sent as a residual: reals, and ints above 8 bits.
    plain,    ///< Sent whole when it changes: the other numbers, and short text.
    large,    ///< Too long for a datagram, so kept beside the row and sent reliably.
};

/// One word of a number's code. A code wider than a word takes two lanes, high word first.
struct Lane {
    Word largest = 0;
    std::uint8_t width = 0;
    bool wraps = false;  ///< It is an angle.
};

/// What an entity has whatever its class. It changes and travels like one more plain field.
struct Standing {
    EntityId owner;
    /// Rises whenever the owner must start again from the server's state.
    std::uint32_t epoch = 0;
    std::uint32_t teleports = 0;
    Dimension dimension = 0;
};

struct FieldLayout {
    FieldType type = FieldType::boolean;
    Storage storage = Storage::plain;
    bool client_owned = false;
    bool is_position = false;
    std::uint16_t index = 0;
    /// The field's words in the row. Short text is its length and then its bytes, zero-filled.
    std::uint16_t first = 0, words = 0;
    /// Where the real numbers as written start in the row; for a large field, its place among
    /// those.
    std::uint16_t exact = 0;
    std::uint32_t bits = 0, max_length = 0;
    std::int64_t int_min = 0;
    std::uint64_t int_span = 0;
    std::array<wire::ScalarCodec, 3> axes;

    bool is_text() const { return type == FieldType::string || type == FieldType::bytes; }
    bool is_real() const {
        return type == FieldType::scalar || type == FieldType::vector3 ||
               type == FieldType::quaternion || type == FieldType::angle;
    }
};

struct ClassLayout {
    ClassLayout(const Schema& schema, ClassId class_id);

    /// The standing's number in dirty masks and field lists.
    std::uint16_t standing_index() const { return static_cast<std::uint16_t>(fields.size()); }
    std::span<const Lane> lanes_of(const FieldLayout& field) const {
        return std::span(lanes).subspan(field.first, field.words);
    }
    /// Null if the class has none.
    const FieldLayout* position() const {
        return info->position ? &fields[*info->position] : nullptr;
    }
    Standing standing(const Word* row) const;
    void set_standing(Word* row, const Standing& standing) const;

    ClassId id;
    const ClassInfo* info;
    std::vector<FieldLayout> fields;
    std::vector<std::uint16_t> large_fields;
    /// One for each word before the standing.
    std::vector<Lane> lanes;
    std::uint16_t tracked_words = 0;
    /// The words that travel: all but the exact reals.
    std::uint16_t coded_words = 0;
    /// A new entity's whole row.
    std::vector<Word> initial_row;
};

/// Every class's layout, by `ClassId`. The schema must outlive them.
std::vector<ClassLayout> lay_out(const Schema& schema);

}  // namespace ambit::store

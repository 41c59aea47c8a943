#include "store/row.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "store/field_errors.hpp"
#include "wire/text.hpp"

namespace ambit::store {
namespace {

// Stores a field's codes one after another, and notes whether any differs from what was there.
class CodeWriter {
public:
    explicit CodeWriter(Word* codes) : at_(codes) {}

    void put(std::uint64_t code, std::uint64_t largest = 0) {
        if (is_wide(largest)) put_word(static_cast<Word>(code >> 32U));
        put_word(static_cast<Word>(code));
    }
    void put(const wire::ScalarCodec& codec, float value) {
        put(codec.encode(value), codec.steps());
    }
    Written result() const { return difference_ != 0 ? Written::new_code : Written::same_code; }

private:
    void put_word(Word word) {
        difference_ |= *at_ ^ word;
        *at_++ = word;
    }

    Word* at_;
    Word difference_ = 0;
};

std::uint64_t take_code(const Word*& codes, std::uint64_t largest) {
    const std::uint64_t high = is_wide(largest) ? *codes++ : 0;
    return high << 32U | *codes++;
}

template <class T>
void store_exact(const FieldLayout& field, Word* row, const T& value) {
    std::memcpy(row + field.exact, &value, sizeof value);
}

template <class T>
T load_exact(const FieldLayout& field, const Word* row) {
    T value{};
    std::memcpy(static_cast<void*>(&value), row + field.exact, sizeof value);
    return value;
}

bool is_int(FieldType type) {
    return type == FieldType::integer || type == FieldType::unsigned_integer ||
           type == FieldType::enumeration;
}

std::string_view short_text(const Word* codes) {
    return {reinterpret_cast<const char*>(codes + 1), codes[0]};
}

std::optional<std::string_view> text_in(const FieldLayout& field, const Value& value) {
    const auto* text = std::get_if<std::string_view>(&value);
    const auto* bytes = std::get_if<Bytes>(&value);
    if (text != nullptr && field.type == FieldType::string) return *text;
    if (bytes != nullptr && field.type == FieldType::bytes) return wire::text_of(*bytes);
    return std::nullopt;
}

bool legal_text(const FieldLayout& field, std::string_view text) {
    return text.size() <= field.max_length &&
           (field.type == FieldType::bytes || wire::is_utf8(text));
}

std::string_view text_of(const FieldLayout& field, ConstRow row) {
    return field.storage == Storage::large ? row.large[field.place]
                                           : short_text(row.words + field.first);
}

[[gnu::noinline]] Written write_text(const FieldLayout& field, Row row, const Value& value) {
    const auto text = text_in(field, value);
    if (!text || !legal_text(field, *text)) return Written::refused;
    if (field.storage == Storage::large) {
        if (row.large[field.place] == *text) return Written::same_code;
        row.large[field.place] = *text;
        return Written::new_code;
    }
    Word* codes = row.words + field.first;
    if (short_text(codes) == *text) return Written::same_code;
    char* bytes = reinterpret_cast<char*>(codes + 1);
    // The text may be a view of this very field.
    if (!text->empty()) std::memmove(bytes, text->data(), text->size());
    std::fill(bytes + text->size(), reinterpret_cast<char*>(codes + field.words), '\0');
    codes[0] = static_cast<Word>(text->size());
    return Written::new_code;
}

[[gnu::noinline]] Written write_quaternion(const FieldLayout& field, Row row, Quat rotation) {
    if (!wire::is_rotation(rotation)) return Written::refused;
    store_exact(field, row.words, rotation);
    CodeWriter codes(row.words + field.first);
    for (const Word code : wire::encode_quat(rotation, field.bits)) codes.put(code);
    return codes.result();
}

}  // namespace

Written write_value(const FieldLayout& field, Row row, const Value& value) {
    CodeWriter codes(row.words + field.first);
    const auto& axes = field.axes;
    const auto* real = std::get_if<float>(&value);
    if (const auto* v = std::get_if<Vec3>(&value);
        v != nullptr && field.type == FieldType::vector3) {
        if (!axes[0].contains(v->x) || !axes[1].contains(v->y) || !axes[2].contains(v->z)) {
            return Written::refused;
        }
        store_exact(field, row.words, *v);
        codes.put(axes[0], v->x);
        codes.put(axes[1], v->y);
        codes.put(axes[2], v->z);
    } else if (real != nullptr && field.type == FieldType::angle && std::isfinite(*real)) {
        store_exact(field, row.words, *real);
        codes.put(wire::encode_angle(*real, field.bits));
    } else if (real != nullptr && field.type == FieldType::scalar && axes[0].contains(*real)) {
        store_exact(field, row.words, *real);
        codes.put(axes[0], *real);
    } else if (const auto* whole = std::get_if<std::int64_t>(&value);
               whole != nullptr && is_int(field.type)) {
        const auto code =
            static_cast<std::uint64_t>(*whole) - static_cast<std::uint64_t>(field.int_min);
        if (code > field.int_span) return Written::refused;
        codes.put(code, field.int_span);
    } else if (const auto* q = std::get_if<Quat>(&value);
               q != nullptr && field.type == FieldType::quaternion) {
        return write_quaternion(field, row, *q);
    } else if (const auto* flag = std::get_if<bool>(&value);
               flag != nullptr && field.type == FieldType::boolean) {
        codes.put(*flag ? 1 : 0);
    } else if (const auto* id = std::get_if<EntityId>(&value);
               id != nullptr && field.type == FieldType::reference &&
               id->index >> entity_index_bits == 0) {
        codes.put(*id ? id->index : 0);
        codes.put(id->generation);
    } else {
        return write_text(field, row, value);
    }
    return codes.result();
}

Status write_values(const ClassLayout& layout, const FieldLayout& field, const FieldLayout& target,
                    Row row, Values values) {
    const auto parts = target.parts();
    if (values.size() != parts.size()) {
        return Error{Errc::wrong_type, name_of(layout, field) + " takes " +
                                           std::to_string(parts.size()) + " values, not " +
                                           std::to_string(values.size())};
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (write_value(parts[i], row, values[i]) != Written::refused) continue;
        const std::string member =
            target.type == FieldType::record ? "." + parts[i].info->name : "";
        return explain_refusal(name_of(layout, field) + member, parts[i], values[i]);
    }
    return {};
}

Written copy_field(const FieldLayout& field, ConstRow from, Row to) {
    const bool same = same_codes(field, from, field, {to.words, to.large});
    std::copy_n(from.words + field.first, field.words, to.words + field.first);
    std::copy_n(from.words + field.exact, field.exact_words, to.words + field.exact);
    if (field.storage == Storage::large && !same) to.large[field.place] = from.large[field.place];
    return same ? Written::same_code : Written::new_code;
}

void derive_exact(const FieldLayout& field, Word* row) {
    for (const FieldLayout& part : field.parts()) {
        if (!part.is_real()) continue;
        const Value value = read_rounded(part, {row, nullptr});
        if (const auto* v = std::get_if<Vec3>(&value)) store_exact(part, row, *v);
        if (const auto* q = std::get_if<Quat>(&value)) store_exact(part, row, *q);
        if (const auto* real = std::get_if<float>(&value)) store_exact(part, row, *real);
    }
}

bool legal(const FieldLayout& field, ConstRow row) {
    if (field.is_text()) return legal_text(field, text_of(field, row));
    const Word* codes = row.words + field.first;
    if (field.type == FieldType::scalar || field.type == FieldType::vector3) {
        const auto axis = axis_codes(field, codes);
        return axis[0] <= field.axes[0].steps() && axis[1] <= field.axes[1].steps() &&
               axis[2] <= field.axes[2].steps();
    }
    if (is_int(field.type)) return take_code(codes, field.int_span) <= field.int_span;
    return field.type != FieldType::record ||
           std::ranges::all_of(field.members,
                               [&](const auto& member) { return legal(member, row); });
}

bool same_codes(const FieldLayout& field, ConstRow row, const FieldLayout& other_field,
                ConstRow other) {
    if (field.storage == Storage::large)
        return row.large[field.place] == other.large[other_field.place];
    const Word* codes = row.words + field.first;
    return std::equal(codes, codes + field.words, other.words + other_field.first);
}

Value read_exact(const FieldLayout& field, ConstRow row) {
    if (field.type == FieldType::vector3) return load_exact<Vec3>(field, row.words);
    if (field.type == FieldType::quaternion) return load_exact<Quat>(field, row.words);
    if (field.is_real()) return load_exact<float>(field, row.words);
    return read_quantised(field, row);
}

Value read_quantised(const FieldLayout& field, ConstRow row) {
    const Word* codes = row.words + field.first;
    switch (field.type) {
        case FieldType::boolean: return codes[0] != 0;
        case FieldType::scalar: return field.axes[0].decode(axis_codes(field, codes)[0]);
        case FieldType::vector3: {
            const auto axis = axis_codes(field, codes);
            return Vec3{field.axes[0].decode(axis[0]), field.axes[1].decode(axis[1]),
                        field.axes[2].decode(axis[2])};
        }
        case FieldType::quaternion:
            return wire::decode_quat({codes[0], codes[1], codes[2], codes[3]}, field.bits);
        case FieldType::angle: return wire::decode_angle(codes[0], field.bits);
        case FieldType::bytes: return wire::bytes_of(text_of(field, row));
        case FieldType::string: return text_of(field, row);
        case FieldType::reference: return EntityId{codes[0], codes[1]};
        default:
            return static_cast<std::int64_t>(static_cast<std::uint64_t>(field.int_min) +
                                             take_code(codes, field.int_span));
    }
}

// The top code may stand for a little more than the maximum.
Value read_rounded(const FieldLayout& field, ConstRow row) {
    const Value value = read_quantised(field, row);
    const auto& axes = field.axes;
    if (const auto* v = std::get_if<Vec3>(&value))
        return Vec3{axes[0].clamp(v->x), axes[1].clamp(v->y), axes[2].clamp(v->z)};
    return field.type == FieldType::scalar ? axes[0].clamp(std::get<float>(value)) : value;
}

std::vector<Value> read_parts(const FieldLayout& field, ConstRow row,
                              Value (*read)(const FieldLayout&, ConstRow)) {
    std::vector<Value> values;
    values.reserve(field.parts().size());
    for (const FieldLayout& part : field.parts()) values.push_back(read(part, row));
    return values;
}

std::array<std::uint64_t, 3> axis_codes(const FieldLayout& field, const Word* codes) {
    const std::uint64_t x = take_code(codes, field.axes[0].steps());
    if (field.type == FieldType::scalar) return {x, 0, 0};
    const std::uint64_t y = take_code(codes, field.axes[1].steps());
    return {x, y, take_code(codes, field.axes[2].steps())};
}

double distance_between(const FieldLayout& field, const Word* codes, const Word* other_codes) {
    const auto from = axis_codes(field, codes);
    const auto to = axis_codes(field, other_codes);
    double squares = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const double steps = static_cast<double>(to[i]) - static_cast<double>(from[i]);
        squares += steps * steps;
    }
    return std::sqrt(squares) / field.info->values_per_unit;
}

}  // namespace ambit::store

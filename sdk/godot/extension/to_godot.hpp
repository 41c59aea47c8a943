// How each C type is a Variant. A struct is a Dictionary with the names of its members, a handle is
// an int, and a `uint64_t` is the int with the same bits.
#pragma once

#include <algorithm>
#include <concepts>
#include <ranges>
#include <vector>

#include "ambit/ambit.h"
#include "engine.hpp"

namespace ambit::godot {

/// A struct's pointer and count, as if they were a list type.
template <class T>
struct Counted {
    const T*& data;
    std::size_t& size;
};
template <class T>
Counted(const T*&, std::size_t&) -> Counted<T>;

void set_defaults(auto& /*value*/) {}

// `members(value, visit)` gives `visit` each name and member of a struct.
#include "abi_structs.inc"

template <class T>
concept Hook = std::is_function_v<std::remove_pointer_t<T>>;
/// Or a hook's `user`.
template <class T>
concept Handle =
    std::is_pointer_v<T> && !Hook<T> && !requires { sizeof(std::remove_pointer_t<T>); };
template <class T>
concept List = requires(T list) { list.data[list.size]; };
template <class T>
concept Words = std::same_as<T, ambit_text> || std::same_as<T, const char*>;
template <class T>
concept Hash = std::ranges::range<T> && std::same_as<std::ranges::range_value_t<T>, std::uint8_t>;

/// Each kind sets only a few members, so those that are zero or empty are left out.
template <class T>
concept Event = std::same_as<T, ambit_client_event> || std::same_as<T, ambit_server_event>;

template <class T>
bool is_unset(const T& value) {
    if constexpr (List<T>) {
        return value.size == 0;
    } else if constexpr (std::same_as<T, ambit_reason>) {
        return value.status == AMBIT_OK;
    } else if constexpr (std::same_as<T, ambit_vec3>) {
        return value.x == 0 && value.y == 0 && value.z == 0;
    } else {
        return value == 0;
    }
}

/// The names of a struct's members, in order. They are never freed, since the engine may go first.
template <class T>
const std::vector<Variant>& keys_of() {
    static const auto* const keys = [] {
        auto* names = new std::vector<Variant>();
        T value{};
        members(value, [&](const char* name, const auto& /*part*/) { names->emplace_back(name); });
        return names;
    }();
    return *keys;
}

/// Null stands for any type.
template <class T>
constexpr Type type_of() {
    if (std::same_as<T, bool> || Hook<T>) return GDEXTENSION_VARIANT_TYPE_BOOL;
    if (std::integral<T> || Handle<T>) return GDEXTENSION_VARIANT_TYPE_INT;
    if (std::floating_point<T>) return GDEXTENSION_VARIANT_TYPE_FLOAT;
    if (Words<T>) return GDEXTENSION_VARIANT_TYPE_STRING;
    if (std::same_as<T, ambit_vec3>) return GDEXTENSION_VARIANT_TYPE_VECTOR3;
    if (std::same_as<T, ambit_quat>) return GDEXTENSION_VARIANT_TYPE_QUATERNION;
    if (std::same_as<T, ambit_bytes> || Hash<T>) return GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY;
    if (std::same_as<T, ambit_ids>) return GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY;
    if (List<T> || std::ranges::range<T>) return GDEXTENSION_VARIANT_TYPE_ARRAY;
    if (std::is_pointer_v<T> || std::same_as<T, ambit_value> || std::same_as<T, ambit_rep_value>)
        return GDEXTENSION_VARIANT_TYPE_NIL;
    return GDEXTENSION_VARIANT_TYPE_DICTIONARY;
}

/// Godot would end the text at a zero, and drop one byte order mark from its start.
inline Variant string_of(std::string_view text) {
    constexpr std::string_view mark = "\uFEFF", replacement = "\uFFFD";
    if (text.find('\0') == std::string_view::npos && !text.starts_with(mark)) return Variant(text);
    std::string safe(mark);
    for (const char& byte : text) safe += byte == '\0' ? replacement : std::string_view(&byte, 1);
    return Variant(safe);
}

inline Variant to_godot(const ambit_value& value);
inline Variant to_godot(const ambit_rep_value& value);

/// Copies, since what C hands out does not last.
template <class T>
Variant to_godot(const T& value) {
    constexpr Type type = type_of<T>();
    if constexpr (Handle<T>) {
        return to_godot(reinterpret_cast<std::intptr_t>(value));
    } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        const auto wide = static_cast<std::int64_t>(value);
        return {type, &wide};
    } else if constexpr (std::floating_point<T>) {
        const double wide = value;
        return {type, &wide};
    } else if constexpr (std::same_as<T, const char*>) {
        return string_of(value);
    } else if constexpr (std::same_as<T, ambit_text>) {
        return string_of({value.data, value.size});
    } else if constexpr (std::same_as<T, ambit_ids>) {
        Variant ids = Variant::array(type, value.size);
        std::copy_n(value.data, value.size, ids.own_integers().begin());
        return ids;
    } else if constexpr (List<T>) {
        return to_godot(std::span(value.data, value.size));
    } else if constexpr (Hash<T>) {
        Variant bytes = Variant::array(type, std::size(value));
        std::ranges::copy(value, bytes.own_bytes().begin());
        return bytes;
    } else if constexpr (std::ranges::range<T>) {
        Variant array = Variant::array(type, value.size());
        for (std::size_t i = 0; i < value.size(); ++i) array.put(i, to_godot(value[i]));
        return array;
    } else if constexpr (type == GDEXTENSION_VARIANT_TYPE_DICTIONARY) {
        Variant parts = Variant::empty(type);
        T copy = value;
        const Variant* key = keys_of<T>().data();
        members(copy, [&](const char* /*name*/, const auto& part) {
            bool is_given = true;
            if constexpr (Event<T>) is_given = !is_unset(part);
            if (is_given) parts.put(*key, to_godot(part));
            ++key;
        });
        return parts;
    } else {
        return {type, &value};
    }
}

/// An entity is an `RID`, to tell it from an integer. The token that starts a list or a map is
/// `Vector2i(kind, count)`.
inline Variant to_godot(const ambit_value& value) {
    switch (value.kind) {
        case AMBIT_NULL: return {};
        case AMBIT_BOOLEAN: return to_godot(value.as.boolean);
        case AMBIT_INTEGER: return to_godot(value.as.integer);
        case AMBIT_REAL: return to_godot(value.as.real);
        case AMBIT_VEC3: return to_godot(value.as.vec3);
        case AMBIT_QUAT: return to_godot(value.as.quat);
        case AMBIT_TEXT: return to_godot(value.as.text);
        case AMBIT_BYTES: return to_godot(value.as.bytes);
        case AMBIT_ENTITY: return {GDEXTENSION_VARIANT_TYPE_RID, &value.as.entity};
        default:
            const std::array token{value.kind, static_cast<std::uint32_t>(value.as.count)};
            return {GDEXTENSION_VARIANT_TYPE_VECTOR2I, &token};
    }
}

inline Variant to_godot(const ambit_rep_value& value) {
    switch (value.kind) {
        case AMBIT_REP_BOOL: return to_godot(value.as.boolean);
        case AMBIT_REP_INT: return to_godot(value.as.integer);
        case AMBIT_REP_SCALAR: return to_godot(value.as.scalar);
        case AMBIT_REP_BYTES: return to_godot(value.as.bytes);
        case AMBIT_REP_VECTOR3: return to_godot(value.as.vec3);
        case AMBIT_REP_QUAT: return to_godot(value.as.quat);
        default: return to_godot(value.as.ops);
    }
}

}  // namespace ambit::godot

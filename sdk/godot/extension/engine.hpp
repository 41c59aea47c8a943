// The little of Godot that the extension needs, over its C interface.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ambit::godot {

using Type = GDExtensionVariantType;

inline GDExtensionInterfaceGetProcAddress find_function = nullptr;

/// One of the engine's functions, looked up once. None may be newer than `compatibility_minimum`
/// in ambit.gdextension.
#define ENGINE(Signature, name)                                                      \
    ([] {                                                                            \
        static const auto found =                                                    \
            reinterpret_cast<GDExtensionInterface##Signature>(find_function(#name)); \
        return found;                                                                \
    }())

/// A `String` or a `StringName`.
template <Type Kind>
class Text {
public:
    explicit Text(std::string_view text) {
        const char* data = text.empty() ? "" : text.data();
        const auto size = static_cast<GDExtensionInt>(text.size());
        if constexpr (Kind == GDEXTENSION_VARIANT_TYPE_STRING) {
            ENGINE(StringNewWithUtf8CharsAndLen2, string_new_with_utf8_chars_and_len2)
            (this, data, size);
        } else {
            ENGINE(StringNameNewWithUtf8CharsAndLen, string_name_new_with_utf8_chars_and_len)
            (this, data, size);
        }
    }
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;
    ~Text() { ENGINE(VariantGetPtrDestructor, variant_get_ptr_destructor)(Kind)(this); }

private:
    [[maybe_unused]] void* opaque_ = nullptr;
};

using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using Name = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

/// A `StringName` that lasts as long as the engine does, since making one costs more than a call.
class LastingName {
public:
    explicit LastingName(const char* text) {
        ENGINE(StringNameNewWithLatin1Chars, string_name_new_with_latin1_chars)(this, text, 1);
    }

private:
    [[maybe_unused]] void* opaque_ = nullptr;
};

/// Laid out as the engine's own, in a single-precision build. All zeros is null.
class Variant {
public:
    Variant() = default;
    /// `value` is laid out as the engine's `type` is.
    Variant(Type type, const void* value) {
        ENGINE(GetVariantFromTypeConstructor, get_variant_from_type_constructor)
        (type)(this, const_cast<void*>(value));
    }
    explicit Variant(std::string_view text) {
        const String string(text);
        *this = Variant(GDEXTENSION_VARIANT_TYPE_STRING, &string);
    }
    Variant(Variant&& other) noexcept : opaque_(std::exchange(other.opaque_, {})) {}
    Variant& operator=(Variant&& other) noexcept {
        std::swap(opaque_, other.opaque_);
        return *this;
    }
    ~Variant() {
        if (opaque_[0] != 0) ENGINE(VariantDestroy, variant_destroy)(this);
    }

    static Variant empty(Type type) {
        Variant made;
        GDExtensionCallError error{};
        ENGINE(VariantConstruct, variant_construct)(type, &made, nullptr, 0, &error);
        return made;
    }

    /// An array of any type.
    static Variant array(Type type, std::size_t size) {
        static const LastingName resize("resize");
        Variant made = empty(type);
        if (size > 0)
            made.call_named(&resize, std::array{Variant(GDEXTENSION_VARIANT_TYPE_INT, &size)});
        return made;
    }

    Type type() const { return ENGINE(VariantGetType, variant_get_type)(this); }

    /// What it holds, which must be laid out as `T`.
    template <class T>
    T& as() const {
        const auto reach = ENGINE(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter);
        return *static_cast<T*>(reach(type())(const_cast<Variant*>(this)));
    }

    std::string text() const {
        String string("");
        ENGINE(VariantStringify, variant_stringify)(this, &string);
        const auto copy = ENGINE(StringToUtf8Chars, string_to_utf8_chars);
        std::string text(copy(&string, nullptr, 0), '\0');
        copy(&string, text.data(), static_cast<GDExtensionInt>(text.size()));
        return text;
    }

    /// Gives null if the call cannot be made.
    template <std::size_t Count = 0>
    Variant call(std::string_view method, const std::array<Variant, Count>& given = {}) const {
        const Name name(method);
        return call_named(&name, given);
    }

    // ---- Arrays and dictionaries ----

    std::size_t size() const {
        static const LastingName size("size");
        return call_named<0>(&size, {}).as<std::int64_t>();
    }

    Variant at(std::size_t index) const {
        Variant item;
        GDExtensionBool valid = 0, outside = 0;
        ENGINE(VariantGetIndexed, variant_get_indexed)(this, index, &item, &valid, &outside);
        return item;
    }

    void put(std::size_t index, const Variant& item) {
        GDExtensionBool valid = 0, outside = 0;
        ENGINE(VariantSetIndexed, variant_set_indexed)(this, index, &item, &valid, &outside);
    }

    void put(std::string_view name, const Variant& item) { put(Variant(name), item); }
    void put(const Variant& key, const Variant& item) {
        GDExtensionBool valid = 0;
        ENGINE(VariantSetKeyed, variant_set_keyed)(this, &key, &item, &valid);
    }

    /// The memory of a packed array. Only the first of these leaves it shared with its copies.
    std::span<const std::uint8_t> bytes() const {
        return memory(
            ENGINE(PackedByteArrayOperatorIndexConst, packed_byte_array_operator_index_const));
    }
    std::span<std::uint8_t> own_bytes() {
        return memory(ENGINE(PackedByteArrayOperatorIndex, packed_byte_array_operator_index));
    }
    std::span<std::int64_t> own_integers() {
        return memory(ENGINE(PackedInt64ArrayOperatorIndex, packed_int64_array_operator_index));
    }
    std::span<float> own_floats() {
        return memory(ENGINE(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index));
    }

private:
    template <std::size_t Count>
    Variant call_named(GDExtensionConstStringNamePtr name,
                       const std::array<Variant, Count>& given) const {
        std::array<GDExtensionConstVariantPtr, Count + 1> pointers{};
        for (std::size_t i = 0; i != Count; ++i) pointers[i] = &given[i];
        Variant result;
        GDExtensionCallError error{};
        ENGINE(VariantCall, variant_call)
        (const_cast<Variant*>(this), name, pointers.data(), Count, &result, &error);
        return result;
    }

    template <class T, class Self>
    std::span<T> memory(T* (*item)(Self, GDExtensionInt)) const {
        const std::size_t count = size();
        return {count == 0 ? nullptr : item(&as<char>(), 0), count};
    }

    std::array<std::uint64_t, 3> opaque_{};
};

}  // namespace ambit::godot

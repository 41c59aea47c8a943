// How change detection reads and writes the types of a game's members, with the types erased.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "ambit/types.hpp"

namespace ambit {

/// Converts a member of type `M` to an alternative of `Value` and back. Specialise it for a type
/// of your own, such as a vector. Unless it is text, `M` must be trivially copyable and have no
/// padding, since it is compared as bytes.
template <class M>
struct Convert;

template <class M>
    requires std::same_as<M, bool> || std::same_as<M, Vec3> || std::same_as<M, Quat> ||
             std::same_as<M, EntityId>
struct Convert<M> {
    static M to_value(M member) { return member; }
    static M to_member(M value) { return value; }
};

template <class M>
    requires(std::integral<M> && !std::same_as<M, bool>)
struct Convert<M> {
    /// Saturates, so that a huge unsigned number does not pass for a negative one.
    static constexpr std::int64_t to_value(M member) {
        return std::in_range<std::int64_t>(+member) ? static_cast<std::int64_t>(member)
                                                    : std::numeric_limits<std::int64_t>::max();
    }
    static M to_member(std::int64_t value) { return static_cast<M>(value); }
};

template <class M>
    requires std::is_enum_v<M>
struct Convert<M> {
    static std::int64_t to_value(M member) { return static_cast<std::int64_t>(member); }
    static M to_member(std::int64_t value) { return static_cast<M>(value); }
};

template <class M>
    requires std::same_as<M, float> || std::same_as<M, double>
struct Convert<M> {
    static float to_value(M member) { return static_cast<float>(member); }
    static M to_member(float value) { return value; }
};

template <>
struct Convert<std::string> {
    static std::string_view to_value(const std::string& member) { return member; }
    static std::string to_member(std::string_view value) { return std::string(value); }
};

template <>
struct Convert<std::vector<std::uint8_t>> {
    static Bytes to_value(const std::vector<std::uint8_t>& member) { return member; }
    static std::vector<std::uint8_t> to_member(Bytes value) { return {value.begin(), value.end()}; }
};

/// The alternative of `Value` that carries an `M`.
template <class M>
using CarrierOf = decltype(Convert<M>::to_value(std::declval<const M&>()));

/// One single value in a game's memory: a whole member, or one part of a record or an item.
struct Leaf {
    std::size_t offset = 0;  ///< From the start of the member, or of the item.
    std::size_t size = 0;
    /// Its bytes are its value. Otherwise it is text, and is compared through `read`.
    bool flat = true;
    Value sample{};  ///< Any value of the type that `read` gives.
    Value (*read)(const void* at) = nullptr;
    /// For a flat leaf, `at` need not be aligned.
    void (*write)(void* at, const Value& value) = nullptr;

    template <class M>
    static Leaf of(std::size_t offset = 0) {
        using Carrier = CarrierOf<M>;
        constexpr bool is_flat =
            !std::same_as<Carrier, std::string_view> && !std::same_as<Carrier, Bytes>;
        static_assert(!is_flat || std::is_trivially_copyable_v<M>);
        return {offset,
                sizeof(M),
                is_flat,
                Carrier{},
                [](const void* at) -> Value {
                    return Convert<M>::to_value(*static_cast<const M*>(at));
                },
                [](void* at, const Value& value) {
                    M member = Convert<M>::to_member(*std::get_if<Carrier>(&value));
                    if constexpr (is_flat) {
                        std::memcpy(at, &member, sizeof member);
                    } else {
                        *static_cast<M*>(at) = std::move(member);
                    }
                }};
    }
};

template <class C>
concept MapLike = requires { typename C::mapped_type; };

/// A standard container in a game's memory, or one that behaves like it.
struct Container {
    struct Element {
        const void* key = nullptr;  ///< In a map.
        void* item = nullptr;
    };

    /// A map's key, which tells its items apart.
    std::optional<Leaf> key{};
    /// The key is also the first member of the item's record.
    bool key_travels = false;
    /// Appends every element, in the container's order.
    void (*list)(void* container, std::vector<Element>& elements) = nullptr;
    /// Makes an item, or finds the one with that key. Null if clients' changes cannot be applied.
    void* (*add)(void* container, const Value& key) = nullptr;
    /// Erases the elements whose places in that order are true in `doomed`.
    void (*erase)(void* container, const std::vector<bool>& doomed) = nullptr;

    template <class C>
    static Container of() {
        Container result;
        result.list = [](void* container, std::vector<Element>& elements) {
            for (auto& element : *static_cast<C*>(container)) {
                if constexpr (MapLike<C>) {
                    elements.push_back({&element.first, &element.second});
                } else {
                    // Only a set's elements are const, and nothing writes to those.
                    elements.push_back({nullptr, const_cast<typename C::value_type*>(&element)});
                }
            }
        };
        if constexpr (MapLike<C>) result.key = Leaf::of<typename C::key_type>();
        if constexpr (
            requires(C& c) { c.emplace_back(); } ||
            requires(C& c) { c.try_emplace(c.begin()->first); }) {
            result.add = add_to<C>;
            result.erase = [](void* container, const std::vector<bool>& doomed) {
                std::size_t place = 0;
                erase_if(*static_cast<C*>(container), [&](const auto&) { return doomed[place++]; });
            };
        }
        return result;
    }

private:
    template <class C>
    static void* add_to(void* container, const Value& key) {
        C& elements = *static_cast<C*>(container);
        if constexpr (MapLike<C>) {
            using Key = typename C::key_type;
            return &elements[Convert<Key>::to_member(*std::get_if<CarrierOf<Key>>(&key))];
        } else {
            return &elements.emplace_back();
        }
    }
};

}  // namespace ambit

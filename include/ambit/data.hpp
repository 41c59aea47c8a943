// The values of metadata, events and calls: what JSON has, and bytes and entities too.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ambit/types.hpp"

namespace ambit {

/// How many lists and objects a value that travels, or is kept as metadata, may nest.
inline constexpr std::size_t data_depth_max = 32;

/// An immutable value, held as MessagePack, so that sending or storing it is a copy. An entity is
/// extension type 1: its `number`, in 8 big-endian bytes.
///
/// Building one cannot fail. Text that is not UTF-8, a repeated key and deep nesting are refused by
/// `check`, and so by every call that sends or keeps the value.
class Data {
public:
    enum class Kind : std::uint8_t {
        null,
        boolean,
        integer,
        real,
        text,
        bytes,
        entity,
        list,
        object
    };
    using List = std::vector<Data>;
    /// An object's members keep their order.
    using Members = std::vector<std::pair<std::string, Data>>;

    Data();
    Data(std::nullptr_t) : Data() {}
    template <std::same_as<bool> Bool>
    Data(Bool value) : Data(of_bool(value)) {}
    /// One above the range of an int64 becomes a real.
    template <std::integral Int>
        requires(!std::same_as<Int, bool> && !std::same_as<Int, char>)
    Data(Int value)
        : Data(std::in_range<std::int64_t>(value) ? of_integer(static_cast<std::int64_t>(value))
                                                  : Data(static_cast<double>(value))) {}
    Data(double value);
    Data(std::string_view text);
    Data(const char* text) : Data(std::string_view(text)) {}
    Data(const std::string& text) : Data(std::string_view(text)) {}
    Data(Bytes bytes);
    /// A null id gives null.
    Data(EntityId entity);
    static Data list(const List& items);
    static Data object(const Members& members);

    /// Takes any bytes. Fails with `malformed` unless they are exactly one value of the kinds
    /// above, or as `check(64)` does.
    static Result<Data> from_msgpack(Bytes bytes);
    /// Each value has one encoding, the shortest. Valid while this is.
    Bytes msgpack() const;
    /// Fails with `bad_text`, or with `out_of_range` for a repeated key or for nesting deeper than
    /// `depth_max`, which counts up to 64.
    Status check(std::size_t depth_max = data_depth_max) const;

    Kind kind() const;
    bool is_null() const { return kind() == Kind::null; }
    /// Each gives nothing for a value of another kind, so they are safe on what a client sent.
    /// `as_real` also takes an integer, and `as_integer` a real that is whole. A real may be NaN.
    std::optional<bool> as_bool() const;
    std::optional<std::int64_t> as_integer() const;
    std::optional<double> as_real() const;
    std::optional<EntityId> as_entity() const;
    /// These two are views, valid while this is.
    std::optional<std::string_view> as_text() const&;
    std::optional<Bytes> as_bytes() const&;
    std::optional<std::string_view> as_text() const&& = delete;
    std::optional<Bytes> as_bytes() const&& = delete;
    /// These copy, in time that follows the whole value's size. Empty for another kind.
    List items() const;
    Members members() const;
    /// Null if this is no object or has no such member.
    Data operator[](std::string_view key) const;

    /// Appends every entity in the value, at any depth.
    void find_entities(std::vector<EntityId>& entities) const;
    /// A copy with each entity replaced by what `replace` gives for it.
    Data with_entities(const std::function<Data(EntityId)>& replace) const;

    /// For logs and tests: like JSON, on one line, with control characters escaped.
    std::string to_string() const;
    /// The order of an object's members counts, and an integer never equals a real.
    bool operator==(const Data&) const = default;

private:
    static Data of_bool(bool value);
    static Data of_integer(std::int64_t value);
    static Data of_packed(std::string packed);

    /// Empty for null, which is therefore what a move leaves behind.
    std::string packed_;
};

}  // namespace ambit

#include "ambit/data.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "wire/msgpack.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

using Kind = Data::Kind;
using wire::Token;
using wire::TokenReader;

constexpr std::string_view packed_null = "\xc0";
/// It bounds the recursion of a check.
constexpr std::size_t checked_depth_max = 64;

std::string_view packed_of(const Data& data) { return wire::text_of(data.msgpack()); }

Token first_token(const Data& data) { return TokenReader(packed_of(data)).next(); }

Error malformed() { return {Errc::malformed, "the bytes are not one legal MessagePack value"}; }

class Checker {
public:
    Checker(std::string_view packed, std::size_t depth_max)
        : reader_(packed), depth_max_(depth_max) {}

    Status run() {
        if (value(0)) return {};
        return std::move(error_);
    }

private:
    bool value(std::size_t depth) {
        const Token token = reader_.next();
        if (!reader_.ok()) return fail(malformed());
        if (token.kind == Kind::text && !wire::is_utf8(token.body))
            return fail({Errc::bad_text, "the value has text that is not UTF-8"});
        if (token.kind != Kind::list && token.kind != Kind::object) return true;
        if (depth == depth_max_)
            return fail({Errc::out_of_range,
                         "the value is nested more than " + std::to_string(depth_max_) + " deep"});

        const auto count = static_cast<std::size_t>(token.number);
        if (token.kind == Kind::object) return members(count, depth + 1);
        for (std::size_t index = 0; index < count; ++index) {
            if (!value(depth + 1)) return false;
        }
        return true;
    }

    bool members(std::size_t count, std::size_t depth) {
        std::array<std::string_view, 16> few;
        std::vector<std::string_view> many;
        for (std::size_t index = 0; index < count; ++index) {
            const Token key = reader_.next();
            if (key.kind != Kind::text)
                return fail({Errc::malformed, "the value has a key that is not text"});
            if (!wire::is_utf8(key.body))
                return fail({Errc::bad_text, "the value has a key that is not UTF-8"});
            (count <= few.size() ? few[index] : many.emplace_back()) = key.body;
            if (!value(depth)) return false;
        }
        return distinct(many.empty() ? std::span(few).first(count) : std::span(many));
    }

    bool distinct(std::span<std::string_view> keys) {
        // Most keys differ in length, which is the cheaper thing to compare.
        std::sort(keys.begin(), keys.end(), [](std::string_view a, std::string_view b) {
            return a.size() != b.size() ? a.size() < b.size() : a < b;
        });
        const auto repeated = std::adjacent_find(keys.begin(), keys.end());
        return repeated == keys.end() ||
               fail({Errc::out_of_range,
                     "the value has the key \"" + wire::printable(*repeated, 64) + "\" twice"});
    }

    bool fail(Error error) {
        error_ = std::move(error);
        return false;
    }

    TokenReader reader_;
    std::size_t depth_max_;
    Error error_;
};

void print_hex(std::string& out, std::uint8_t byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    out += digits[byte >> 4U];
    out += digits[byte & 0xfU];
}

void print_text(std::string& out, std::string_view text) {
    constexpr std::string_view escaped = "\"\\\n\r\t", escapes = "\"\\nrt";
    const bool valid = wire::is_utf8(text);
    const Bytes bytes = wire::bytes_of(text);
    out += '"';
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        // U+0080 to U+009F are control characters too.
        const bool wide_control = valid && bytes[at] == 0xc2 && bytes[at + 1] < 0xa0;
        if (wide_control) ++at;
        const std::uint8_t byte = bytes[at];
        if (const std::size_t found = escaped.find(text[at]); found != std::string_view::npos) {
            out += {'\\', escapes[found]};
        } else if (wide_control || byte < 0x20 || byte == 0x7f) {
            print_hex(out += "\\u00", byte);
        } else if (byte >= 0x80 && !valid) {
            print_hex(out += "\\x", byte);
        } else {
            out += text[at];
        }
    }
    out += '"';
}

void print_real(std::string& out, double real) {
    std::array<char, 32> buffer{};
    const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), real).ptr;
    const std::string_view digits(buffer.data(), end);
    out += digits;
    if (digits.find_first_not_of("-0123456789") == std::string_view::npos) out += ".0";
}

/// Of a list or an object, only the opening bracket.
void print_token(std::string& out, const Token& token) {
    switch (token.kind) {
        case Kind::null: out += "null"; break;
        case Kind::boolean: out += token.number != 0 ? "true" : "false"; break;
        case Kind::integer: out += std::to_string(token.number); break;
        case Kind::real: print_real(out, token.real); break;
        case Kind::text: print_text(out, token.body); break;
        case Kind::bytes:
            out += "bytes(";
            for (const std::uint8_t byte : wire::bytes_of(token.body)) print_hex(out, byte);
            out += ')';
            break;
        case Kind::entity: out += "entity(" + std::to_string(token.entity.number()) + ')'; break;
        case Kind::list: out += '['; break;
        case Kind::object: out += '{'; break;
    }
}

}  // namespace

Data::Data() = default;

Data::Data(double value) { wire::pack(packed_, {.kind = Kind::real, .real = value}); }

Data::Data(std::string_view text) { wire::pack(packed_, {.kind = Kind::text, .body = text}); }

Data::Data(Bytes bytes) {
    wire::pack(packed_, {.kind = Kind::bytes, .body = wire::text_of(bytes)});
}

Data::Data(EntityId entity) {
    if (entity) wire::pack(packed_, {.kind = Kind::entity, .entity = entity});
}

Data Data::of_bool(bool value) {
    Data data;
    wire::pack(data.packed_, {.kind = Kind::boolean, .number = value ? 1 : 0});
    return data;
}

Data Data::of_integer(std::int64_t value) {
    Data data;
    wire::pack(data.packed_, {.kind = Kind::integer, .number = value});
    return data;
}

Data Data::of_packed(std::string packed) {
    Data data;
    if (packed != packed_null) data.packed_ = std::move(packed);
    return data;
}

Data Data::list(const List& items) {
    Data data;
    wire::pack(data.packed_, {.kind = Kind::list, .number = std::ssize(items)});
    std::size_t size = data.packed_.size();
    for (const Data& item : items) size += item.msgpack().size();
    data.packed_.reserve(size);
    for (const Data& item : items) data.packed_ += packed_of(item);
    return data;
}

Data Data::object(const Members& members) {
    Data data;
    wire::pack(data.packed_, {.kind = Kind::object, .number = std::ssize(members)});
    // Exact unless a key is long.
    std::size_t size = data.packed_.size();
    for (const auto& [key, value] : members) size += 1 + key.size() + value.msgpack().size();
    data.packed_.reserve(size);
    for (const auto& [key, value] : members) {
        wire::pack(data.packed_, {.kind = Kind::text, .body = key});
        data.packed_ += packed_of(value);
    }
    return data;
}

Result<Data> Data::from_msgpack(Bytes bytes) {
    TokenReader reader(wire::text_of(bytes));
    std::string packed;
    packed.reserve(bytes.size());
    for (std::uint64_t awaited = 1; awaited > 0; --awaited) {
        // Each value takes a byte at least.
        if (awaited > reader.rest().size()) return malformed();
        const Token token = reader.next();
        awaited += token.children();
        wire::pack(packed, token);
    }
    if (!reader.ok() || !reader.rest().empty()) return malformed();
    if (const Status legal = Checker(packed, checked_depth_max).run(); !legal) return legal.error();
    // Limits count the shortest form, so a padded one must not keep its memory.
    if (packed.size() < bytes.size()) packed.shrink_to_fit();
    return of_packed(std::move(packed));
}

Bytes Data::msgpack() const { return wire::bytes_of(packed_.empty() ? packed_null : packed_); }

Status Data::check(std::size_t depth_max) const {
    return Checker(packed_of(*this), std::min(depth_max, checked_depth_max)).run();
}

Data::Kind Data::kind() const { return first_token(*this).kind; }

std::optional<bool> Data::as_bool() const {
    const Token token = first_token(*this);
    if (token.kind != Kind::boolean) return std::nullopt;
    return token.number != 0;
}

std::optional<std::int64_t> Data::as_integer() const {
    const Token token = first_token(*this);
    if (token.kind == Kind::integer) return token.number;
    const bool whole = token.kind == Kind::real && std::trunc(token.real) == token.real;
    if (!whole || token.real < -0x1p63 || token.real >= 0x1p63) return std::nullopt;
    return static_cast<std::int64_t>(token.real);
}

std::optional<double> Data::as_real() const {
    const Token token = first_token(*this);
    if (token.kind == Kind::integer) return static_cast<double>(token.number);
    if (token.kind != Kind::real) return std::nullopt;
    return token.real;
}

std::optional<EntityId> Data::as_entity() const {
    const Token token = first_token(*this);
    if (token.kind != Kind::entity) return std::nullopt;
    return token.entity;
}

std::optional<std::string_view> Data::as_text() const& {
    const Token token = first_token(*this);
    if (token.kind != Kind::text) return std::nullopt;
    return token.body;
}

std::optional<Bytes> Data::as_bytes() const& {
    const Token token = first_token(*this);
    if (token.kind != Kind::bytes) return std::nullopt;
    return wire::bytes_of(token.body);
}

Data::List Data::items() const {
    TokenReader reader(packed_of(*this));
    const Token header = reader.next();
    if (header.kind != Kind::list) return {};
    List items(static_cast<std::size_t>(header.number));
    for (Data& item : items) item = of_packed(std::string(reader.next_value()));
    return items;
}

Data::Members Data::members() const {
    TokenReader reader(packed_of(*this));
    const Token header = reader.next();
    if (header.kind != Kind::object) return {};
    Members members(static_cast<std::size_t>(header.number));
    for (auto& [key, value] : members) {
        key = reader.next().body;
        value = of_packed(std::string(reader.next_value()));
    }
    return members;
}

Data Data::operator[](std::string_view key) const {
    TokenReader reader(packed_of(*this));
    if (reader.next().kind != Kind::object) return {};
    while (!reader.rest().empty()) {
        const bool found = reader.next().body == key;
        const std::string_view value = reader.next_value();
        if (found) return of_packed(std::string(value));
    }
    return {};
}

void Data::find_entities(std::vector<EntityId>& entities) const {
    if (!wire::may_hold_entity(packed_)) return;
    for (TokenReader reader(packed_); !reader.rest().empty();) {
        const Token token = reader.next();
        if (token.kind == Kind::entity) entities.push_back(token.entity);
    }
}

Data Data::with_entities(const std::function<Data(EntityId)>& replace) const {
    if (!wire::may_hold_entity(packed_)) return *this;
    std::string packed;
    packed.reserve(packed_.size());
    std::string_view uncopied = packed_;
    for (TokenReader reader(packed_); !reader.rest().empty();) {
        const std::size_t since_copy = uncopied.size() - reader.rest().size();
        const Token token = reader.next();
        if (token.kind != Kind::entity) continue;
        packed += uncopied.substr(0, since_copy);
        packed += packed_of(replace(token.entity));
        uncopied = reader.rest();
    }
    packed += uncopied;
    return of_packed(std::move(packed));
}

std::string Data::to_string() const {
    struct Open {
        bool is_object;
        std::uint64_t children, printed;
    };
    std::vector<Open> open;
    std::string out;
    for (TokenReader reader(packed_of(*this)); !reader.rest().empty();) {
        if (!open.empty()) {
            Open& parent = open.back();
            if (parent.printed > 0)
                out += parent.is_object && parent.printed % 2 == 1 ? ": " : ", ";
            ++parent.printed;
        }
        const Token token = reader.next();
        print_token(out, token);
        if (token.kind == Kind::list || token.kind == Kind::object)
            open.push_back({token.kind == Kind::object, token.children(), 0});
        for (; !open.empty() && open.back().printed == open.back().children; open.pop_back())
            out += open.back().is_object ? '}' : ']';
    }
    return out;
}

}  // namespace ambit

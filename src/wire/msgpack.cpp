// Only the headers of msgpack-c are used, so there is nothing to link, in WebAssembly either.
#include "wire/msgpack.hpp"

// The parser is stopped at each list and object, so it never goes down a level.
#define MSGPACK_EMBED_STACK_SIZE 1

#include <msgpack/pack.h>
#include <msgpack/unpack.h>
#include <msgpack/unpack_define.h>

#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace ambit::wire {
namespace {

using Kind = Data::Kind;

constexpr char entity_extension = 1;
constexpr std::size_t entity_bytes = 8;
/// "fixext 8", and the extension's type.
constexpr std::string_view entity_header = "\xd7\x01";

int append(void* packed, const char* bytes, std::size_t size) {
    static_cast<std::string*>(packed)->append(bytes, size);
    return 0;
}

void pack_real(msgpack_packer& packer, double real) {
    using Float = std::numeric_limits<float>;
    if (std::isnan(real)) {
        msgpack_pack_float(&packer, Float::quiet_NaN());
    } else if (std::isinf(real) ||
               (std::abs(real) <= Float::max() && static_cast<float>(real) == real)) {
        msgpack_pack_float(&packer, static_cast<float>(real));
    } else {
        msgpack_pack_double(&packer, real);
    }
}

void pack_entity(msgpack_packer& packer, EntityId entity) {
    if (!entity) {
        msgpack_pack_nil(&packer);
        return;
    }
    std::uint64_t rest = entity.number();
    std::array<std::uint8_t, entity_bytes> body{};
    for (std::size_t at = body.size(); at-- > 0; rest >>= 8U)
        body[at] = static_cast<std::uint8_t>(rest);
    msgpack_pack_ext_with_body(&packer, body.data(), body.size(), entity_extension);
}

// What the parser calls. It would build a tree of `Node`s; these fill in one token instead.

struct Node {};
struct Target {
    Token& token;
};
/// The parser gives 1 for a whole value, and hands back any negative result of a callback.
constexpr int whole_value = 1, refused = -1, stopped_at_header = -100;

template <class Int>
int on_integer(Target* to, Int value, Node* /*node*/) {
    if (!std::in_range<std::int64_t>(value)) return refused;
    to->token.kind = Kind::integer;
    to->token.number = static_cast<std::int64_t>(+value);
    return 0;
}

int on_double(Target* to, double value, Node* /*node*/) {
    to->token.kind = Kind::real;
    to->token.real = value;
    return 0;
}

template <Kind kind, int number>
int on_constant(Target* to, Node* /*node*/) {
    to->token.kind = kind;
    to->token.number = number;
    return 0;
}

template <Kind kind>
int on_body(Target* to, const char* /*start*/, const char* body, unsigned size, Node* /*node*/) {
    to->token.kind = kind;
    to->token.body = {body, size};
    return 0;
}

template <Kind kind>
int on_header(Target* to, unsigned count, Node* /*node*/) {
    to->token.kind = kind;
    to->token.number = count;
    return stopped_at_header;
}

int on_ext(Target* to, const char* /*start*/, const char* body, unsigned size, Node* /*node*/) {
    if (size != 1 + entity_bytes || body[0] != entity_extension) return refused;
    std::uint64_t id = 0;
    for (const char byte : std::string_view(body + 1, entity_bytes))
        id = id << 8U | static_cast<std::uint8_t>(byte);
    to->token.entity = EntityId::from_number(id);
    to->token.kind = to->token.entity ? Kind::entity : Kind::null;
    return 0;
}

constexpr auto on_root = [](Target* /*to*/) { return Node{}; };
constexpr auto on_nil = on_constant<Kind::null, 0>;
constexpr auto on_false = on_constant<Kind::boolean, 0>;
constexpr auto on_true = on_constant<Kind::boolean, 1>;
constexpr auto on_int64 = on_integer<std::int64_t>;
constexpr auto on_uint64 = on_integer<std::uint64_t>;
constexpr auto on_int8 = on_int64, on_int16 = on_int64, on_int32 = on_int64;
constexpr auto on_uint8 = on_int64, on_uint16 = on_int64, on_uint32 = on_int64;
constexpr auto on_float = on_double;
constexpr auto on_str = on_body<Kind::text>;
constexpr auto on_bin = on_body<Kind::bytes>;
constexpr auto on_array = on_header<Kind::list>;
constexpr auto on_map = on_header<Kind::object>;
constexpr auto on_array_item = [](auto... /*never_called*/) { return refused; };
constexpr auto on_map_item = on_array_item;

// NOLINTBEGIN(readability-identifier-naming): the library chooses these names.
#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(result, name) [[maybe_unused]] result parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object Node
#define msgpack_unpack_user Target
// NOLINTEND(readability-identifier-naming)
#include <msgpack/unpack_template.h>

}  // namespace

void pack(std::string& packed, const Token& token) {
    msgpack_packer packer{&packed, append};
    const auto count = static_cast<std::size_t>(token.number);
    const std::string_view body = token.body;
    switch (token.kind) {
        case Kind::null: msgpack_pack_nil(&packer); break;
        case Kind::boolean:
            (token.number != 0 ? msgpack_pack_true : msgpack_pack_false)(&packer);
            break;
        case Kind::integer: msgpack_pack_int64(&packer, token.number); break;
        case Kind::real: pack_real(packer, token.real); break;
        case Kind::text: msgpack_pack_str_with_body(&packer, body.data(), body.size()); break;
        case Kind::bytes: msgpack_pack_bin_with_body(&packer, body.data(), body.size()); break;
        case Kind::entity: pack_entity(packer, token.entity); break;
        case Kind::list: msgpack_pack_array(&packer, count); break;
        case Kind::object: msgpack_pack_map(&packer, count); break;
    }
}

bool may_hold_entity(std::string_view packed) {
    return packed.find(entity_header) != std::string_view::npos;
}

Token TokenReader::next() {
    // Filled in where the caller wants it: copying it just after would stall on the stores.
    Token token;
    parser_context parser{{token}, 0, 0, 0, {}};
    parser_init(&parser);
    std::size_t used = 0;
    const int result =
        rest_.empty() ? refused : parser_execute(&parser, rest_.data(), rest_.size(), &used);
    if (result == whole_value) {
        rest_.remove_prefix(used);
    } else if (result == stopped_at_header) {
        // A stopped parser is left on the header's last byte.
        rest_.remove_prefix(used + 1);
    } else {
        ok_ = false;
        rest_ = {};
    }
    return token;
}

std::string_view TokenReader::next_value() {
    const std::string_view start = rest_;
    for (std::uint64_t awaited = 1; awaited > 0 && ok_; --awaited) awaited += next().children();
    return start.substr(0, start.size() - rest_.size());
}

}  // namespace ambit::wire

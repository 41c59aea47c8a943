#include "protocol/handshake.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "protocol/field_codes.hpp"
#include "wire/text.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned number_bits = 16;
constexpr std::size_t welcome_bytes_max = 160 + 2 * classes_max;

Error update_needed(const std::string& cause) {
    return {Errc::update_needed, "update needed: " + cause};
}

Digest get_ticket(BitReader& in) {
    Digest ticket{};
    for (std::uint8_t& byte : ticket) byte = static_cast<std::uint8_t>(in.get(8));
    return ticket;
}

void put_request(BitWriter& out, const Request& request) {
    for (const Bytes bytes : {request.payload, wire::bytes_of(request.token)}) {
        out.put(bytes.size(), number_bits);
        out.put_bytes(bytes);
    }
    out.put(request.ticket.size(), 8);
    out.put_bytes(wire::bytes_of(request.ticket));
    out.put_bit(request.resumption.has_value());
    if (!request.resumption) return;
    put_entity(out, request.resumption->player);
    out.put_bytes(request.resumption->ticket);
    out.put_golomb(request.resumption->notes_taken);
}

Request get_request(BitReader& in) {
    Request request;
    request.payload = in.get_aligned_bytes(in.get(number_bits));
    request.token = wire::text_of(in.get_aligned_bytes(in.get(number_bits)));
    request.ticket = wire::text_of(in.get_aligned_bytes(in.get(8)));
    // A braced list is read from left to right.
    if (in.get_bit()) request.resumption = {get_entity(in), get_ticket(in), in.get_golomb()};
    if (request.payload.size() > payload_bytes_max || request.token.size() > token_bytes_max)
        in.fail();
    return request;
}

void put_pass(BitWriter& out, const ReturnPass& pass) {
    out.put_bytes(pass.ticket);
    out.put(pass.timeout_ms, number_bits);
    out.put_bit(pass.notes_taken.has_value());
    if (pass.notes_taken) out.put_golomb(*pass.notes_taken);
}

ReturnPass get_pass(BitReader& in) {
    ReturnPass pass{get_ticket(in), static_cast<std::uint32_t>(in.get(number_bits))};
    if (in.get_bit()) pass.notes_taken = in.get_golomb();
    return pass;
}

}  // namespace

void put_hello(Outbox& outbox, const Schema& schema, const Request& request) {
    std::vector<std::uint8_t> buffer(hello_bytes_max + BitWriter::slack_bytes);
    BitWriter out(buffer);
    out.put(protocol_version, number_bits);
    out.put(schema.classes().size(), number_bits);
    for (ClassId id; id.index < schema.classes().size(); ++id.index) {
        out.put(schema.info(id).name.size(), 8);
        out.put_bytes(wire::bytes_of(schema.info(id).name));
        out.put(schema.info(id).layout_version, 32);
        out.put_bytes(schema.schema_hash(id));
        out.put_bytes(schema.codec_digest(id));
    }
    put_request(out, request);
    put_message(outbox, MessageKind::hello, out.bytes());
}

Result<Agreement> match_hello(Bytes body, const Schema& schema) {
    BitReader in(body);
    if (const std::uint64_t version = in.get(number_bits); in.ok() && version != protocol_version) {
        return update_needed("the client speaks protocol " + std::to_string(version) +
                             " and the server " + std::to_string(protocol_version));
    }
    struct Offer {
        std::string_view name;
        std::uint32_t version = 0;
        Bytes hash, digest;
    };
    const std::uint64_t count = in.get(number_bits);
    std::vector<Offer> offers(count <= classes_max ? count : in.fail());
    for (Offer& offer : offers) {
        offer.name = wire::text_of(in.get_aligned_bytes(in.get(8)));
        offer.version = static_cast<std::uint32_t>(in.get(32));
        offer.hash = in.get_aligned_bytes(sizeof(Digest));
        offer.digest = in.get_aligned_bytes(sizeof(Digest));
    }
    Agreement agreement;
    agreement.request = get_request(in);
    if (!in.finished()) return Error{Errc::malformed, "the hello does not decode"};

    for (ClassId id; id.index < schema.classes().size(); ++id.index) {
        const std::string& name = schema.info(id).name;
        const auto offer = std::ranges::find(offers, name, &Offer::name);
        if (offer == offers.end()) return update_needed("the client lacks class " + name);
        const std::optional<Layout> layout = schema.layout(id, offer->version);
        if (!layout) {
            return update_needed("class " + name + " has layout version " +
                                 std::to_string(schema.info(id).layout_version) +
                                 " on the server, which does not admit " +
                                 std::to_string(offer->version));
        }
        if (!std::ranges::equal(offer->hash, layout->schema_hash)) {
            return update_needed("class " + name + " has another schema hash on the server");
        }
        if (!std::ranges::equal(offer->digest, layout->codec_digest)) {
            return update_needed("class " + name + " has other codecs on the server");
        }
        agreement.field_counts.push_back(layout->field_count);
        agreement.client_classes.push_back({static_cast<std::uint16_t>(offer - offers.begin())});
    }
    return agreement;
}

void put_welcome(Outbox& outbox, const Welcome& welcome) {
    std::vector<std::uint8_t> buffer(welcome_bytes_max);
    BitWriter out(buffer);
    out.put(welcome.tick_rate, 8);
    out.put_golomb(welcome.tick);
    put_entity(out, welcome.player);
    out.put(welcome.client_classes.size(), number_bits);
    for (const ClassId id : welcome.client_classes) out.put(id.index, number_bits);
    out.put_golomb(welcome.limits.bytes_max);
    out.put_golomb(welcome.limits.per_second);
    out.put_golomb(welcome.limits.pending_calls_max);
    out.put_bit(welcome.limits.meta_writes);
    out.put_golomb(welcome.player_class);
    out.put_bit(welcome.up_axis == UpAxis::y);
    out.put_bit(welcome.pass.has_value());
    if (welcome.pass) put_pass(out, *welcome.pass);
    put_message(outbox, MessageKind::welcome, out.bytes());
}

Result<Welcome> get_welcome(Bytes body, const Schema& schema) {
    BitReader in(body);
    Welcome welcome;
    welcome.tick_rate = static_cast<std::uint32_t>(in.get(8));
    welcome.tick = in.get_golomb();
    welcome.player = get_entity(in);
    const std::uint64_t count = in.get(number_bits);
    welcome.client_classes.resize(count <= schema.classes().size() ? count : in.fail());
    for (ClassId& id : welcome.client_classes) {
        id.index = static_cast<std::uint16_t>(in.get(number_bits));
        if (id.index >= schema.classes().size()) in.fail();
    }
    welcome.limits = {in.get_golomb_up_to(note_bytes_max), in.get_golomb_up_to(word_max),
                      in.get_golomb_up_to(word_max), in.get_bit()};
    welcome.player_class = in.get_golomb_up_to(classes_max);
    welcome.up_axis = in.get_bit() ? UpAxis::y : UpAxis::z;
    if (in.get_bit()) welcome.pass = get_pass(in);
    if (!in.finished() || welcome.player_class >= count || welcome.tick_rate == 0 ||
        welcome.tick_rate > tick_rate_max) {
        return Error{Errc::malformed, "the welcome does not decode"};
    }
    return welcome;
}

}  // namespace ambit::protocol

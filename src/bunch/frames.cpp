// An ack body:     | count varint | object_id u32, latest varint, history u32 ... |
// A schema table:  | count varint | class_id u32, hash 16 x u8, layout_version u32 ... |
#include "ambit/bunch_frames.hpp"
#include "bunch/body.hpp"
#include "bunch/frame_header.hpp"

namespace ambit::bunch {
namespace {

constexpr unsigned history_bits = 32;

template <class T>
Verdict finish_list(BodyReader& in, std::vector<T>& list) {
    in.expect_end();
    if (!in.ok()) list.clear();
    return in.fault();
}

}  // namespace

Verdict encode_frame(const Envelope& envelope, Buffer& out) {
    if (envelope.body.size() > frame_length_max - kind_bytes) return Fault::length;
    const std::size_t start = out.size();
    out.resize(start + frame_header_bytes);
    out.insert(out.end(), envelope.body.begin(), envelope.body.end());
    put_frame_header(std::span(out).subspan(start), envelope.kind);
    return {};
}

Verdict take_frame(Bytes& stream, std::optional<Envelope>& out) {
    out.reset();
    if (stream.size() < length_bytes) return {};
    const std::uint32_t length = BodyReader(stream).get_u32();
    if (length < kind_bytes || length > frame_length_max) return Fault::length;
    if (length > stream.size() - length_bytes) return {};
    const Bytes content = stream.subspan(length_bytes, length);
    stream = stream.subspan(length_bytes + length);
    return decode_datagram(content, out.emplace());
}

void encode_datagram(const Envelope& envelope, Buffer& out) {
    out.push_back(static_cast<std::uint8_t>(envelope.kind >> 8U));
    out.push_back(static_cast<std::uint8_t>(envelope.kind));
    out.insert(out.end(), envelope.body.begin(), envelope.body.end());
}

Verdict decode_datagram(Bytes datagram, Envelope& out) {
    out = {};
    if (datagram.size() < kind_bytes) return Fault::length;
    out.kind = static_cast<std::uint16_t>(BodyReader(datagram).get(8 * kind_bytes));
    out.body = datagram.subspan(kind_bytes);
    return {};
}

void AckWindow::record(Token token) {
    if (token == 0 || token == latest) return;
    if (token < latest) {
        if (latest - token <= history_bits) history |= 1U << (latest - token - 1);
        return;
    }
    const Token gap = token - latest;
    const bool forgets = latest == 0 || gap > history_bits;
    const std::uint64_t with_latest = std::uint64_t{history} << 1U | 1U;
    history = forgets ? 0 : static_cast<std::uint32_t>(with_latest << (gap - 1));
    latest = token;
}

bool AckWindow::contains(Token token) const {
    if (token == 0 || token > latest) return false;
    const Token gap = latest - token;
    return gap == 0 || (gap <= history_bits && (history >> (gap - 1) & 1U) != 0);
}

Verdict encode_acks(std::span<const Ack> acks, Buffer& out) {
    if (acks.size() > ack_entries_max) return Fault::over_cap;
    BodyWriter writer(out);
    writer.put_varint(acks.size());
    for (const Ack& ack : acks) {
        writer.put(ack.object_id, 32);
        writer.put_varint(ack.window.latest);
        writer.put(ack.window.history, history_bits);
    }
    writer.finish();
    return {};
}

Verdict decode_acks(Bytes body, std::vector<Ack>& out) {
    BodyReader in(body);
    out.resize(in.get_count(ack_entries_max, 32 + 8 + history_bits));
    for (Ack& ack : out) ack = {in.get_u32(), {in.get_varint(), in.get_u32()}};
    return finish_list(in, out);
}

std::vector<TableEntry> table_of(const Schema& schema) {
    std::vector<TableEntry> table;
    for (const ClassInfo& info : schema.classes()) {
        const ClassId id{static_cast<std::uint16_t>(table.size())};
        table.push_back({id.index, schema.schema_hash(id), info.layout_version});
    }
    return table;
}

Verdict encode_table(std::span<const TableEntry> table, Buffer& out) {
    if (table.size() > table_entries_max) return Fault::over_cap;
    BodyWriter writer(out);
    writer.put_varint(table.size());
    for (const TableEntry& entry : table) {
        writer.put(entry.class_id, 32);
        writer.put_bytes(entry.hash);
        writer.put(entry.layout_version, 32);
    }
    writer.finish();
    return {};
}

Verdict decode_table(Bytes body, std::vector<TableEntry>& out) {
    BodyReader in(body);
    out.resize(in.get_count(table_entries_max, 32 + 8 * sizeof(Digest) + 32));
    for (TableEntry& entry : out) {
        entry.class_id = in.get_u32();
        in.get_bytes(entry.hash);
        entry.layout_version = in.get_u32();
    }
    return finish_list(in, out);
}

}  // namespace ambit::bunch

#include "protocol/large_fields.hpp"

#include <array>
#include <bit>

#include "protocol/item_list.hpp"
#include "wire/text.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned slot_order = 8;
constexpr unsigned tick_order = 16;
constexpr unsigned length_order = 6;

using HeaderBuffer = std::array<std::uint8_t, large_header_bytes_max + BitWriter::slack_bytes>;

void put_values(Outbox& outbox, MessageKind kind, BitWriter& header,
                std::span<const LargeValue> values, std::string_view tail = {}) {
    std::size_t bytes = tail.size();
    header.put_golomb(values.size());
    for (const LargeValue& value : values) {
        header.put_golomb(value.field->index);
        header.put_golomb(value.bytes.size(), length_order);
        bytes += value.bytes.size();
    }
    begin_message(outbox, kind, header.bytes().size() + bytes);
    outbox.append(header.bytes());
    for (const LargeValue& value : values) outbox.append(wire::bytes_of(value.bytes));
    outbox.append(wire::bytes_of(tail));
}

std::vector<LargeValue> get_values(BitReader& in, const store::ClassLayout* layout) {
    std::vector<LargeValue> values(in.get_golomb_up_to(layout->large_fields.size()));
    std::array<std::uint32_t, fields_max> lengths;
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].field = &layout->fields[in.get_golomb_up_to(layout->fields.size() - 1)];
        if (values[i].field->storage != store::Storage::large) in.fail();
        lengths[i] = in.get_golomb_up_to(word_max, length_order);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].bytes = wire::text_of(in.get_aligned_bytes(lengths[i]));
    }
    return values;
}

}  // namespace

std::size_t large_value_bytes_max(const store::FieldLayout& field) {
    return field.is_collection() ? item_list_bytes_max(field) : field.max_length;
}

void put_large_fields(Outbox& outbox, const LargeFields& message, std::size_t class_count) {
    HeaderBuffer buffer;
    BitWriter out(buffer);
    out.put_golomb(message.slot, slot_order);
    out.put_golomb(message.visit);
    out.put_bit(message.first);
    put_class(out, message.layout->id.index, class_count);
    out.put_golomb(message.tick, tick_order);
    out.put_golomb(message.epoch);
    if (message.layout->is_virtual) {
        out.put_golomb(message.group.number);
        out.put_bit(message.radius.has_value());
        if (message.radius) out.put(std::bit_cast<std::uint32_t>(*message.radius), 32);
    }
    out.put_bit(message.meta_is_whole);
    out.put_golomb(message.meta.size());
    put_values(outbox, MessageKind::large_fields, out, message.values, message.meta);
}

std::optional<LargeFields> get_large_fields(Bytes body, Classes classes) {
    BitReader in(body);
    LargeFields message;
    message.slot = in.get_golomb_up_to(slots_max - 1, slot_order);
    message.visit = in.get_golomb_up_to(word_max);
    message.first = in.get_bit();
    message.layout = get_class(in, classes);
    message.tick = in.get_golomb(tick_order);
    message.epoch = in.get_golomb_up_to(word_max);
    if (message.layout == nullptr) return std::nullopt;
    if (message.layout->is_virtual) {
        message.group.number = in.get_golomb_up_to(word_max);
        if (in.get_bit())
            message.radius = std::bit_cast<float>(static_cast<std::uint32_t>(in.get(32)));
    }
    message.meta_is_whole = in.get_bit();
    const std::uint32_t meta_bytes = in.get_golomb_up_to(word_max);
    message.values = get_values(in, message.layout);
    message.meta = wire::text_of(in.get_aligned_bytes(meta_bytes));
    if (!in.finished()) return std::nullopt;
    return message;
}

void put_large_update(Outbox& outbox, const UpdateTarget& target, const LargeValue& value) {
    HeaderBuffer buffer;
    BitWriter out(buffer);
    put_target(out, target);
    put_values(outbox, MessageKind::large_update, out, {&value, 1});
}

bool get_large_update(Bytes body, Classes classes, Proposal& proposal) {
    BitReader in(body);
    if (!get_target(in, classes, proposal)) return false;
    const std::vector<LargeValue> values = get_values(in, proposal.layout);
    if (!in.finished() || values.size() != 1) return false;
    const auto& [field, bytes] = values.front();
    proposal.fields.push_back(field->index);
    proposal.bytes = body.size();
    if (!field->is_collection()) {
        proposal.texts[field->place] = bytes;
        return true;
    }
    ItemListReader list(*field, bytes);
    Proposal::Edit edit;
    edit.field = field->index;
    while (proposal.edits.size() < edits_max(*field) && list.next(edit))
        proposal.edits.push_back(edit);
    return list.finished() && !list.replaces();
}

}  // namespace ambit::protocol

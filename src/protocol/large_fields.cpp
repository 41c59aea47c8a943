#include "protocol/large_fields.hpp"

#include <array>

#include "wire/text.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned slot_order = 8;
constexpr unsigned tick_order = 16;
constexpr unsigned length_order = 6;

using HeaderBuffer = std::array<std::uint8_t, large_header_bytes_max + BitWriter::slack_bytes>;

void put_values(Outbox& outbox, MessageKind kind, BitWriter& header,
                std::span<const LargeValue> values) {
    std::size_t bytes = 0;
    header.put_golomb(values.size());
    for (const LargeValue& value : values) {
        header.put_golomb(value.field->exact);
        header.put_golomb(value.bytes.size(), length_order);
        bytes += value.bytes.size();
    }
    begin_message(outbox, kind, header.bytes().size() + bytes);
    outbox.append(header.bytes());
    for (const LargeValue& value : values) outbox.append(wire::bytes_of(value.bytes));
}

std::vector<LargeValue> get_values(BitReader& in, const store::ClassLayout* layout) {
    if (layout == nullptr || layout->large_fields.empty()) {
        in.fail();
        return {};
    }
    const auto& large = layout->large_fields;
    std::vector<LargeValue> values(in.get_golomb_up_to(large.size()));
    std::array<std::uint32_t, fields_max> lengths{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].field = &layout->fields[large[in.get_golomb_up_to(large.size() - 1)]];
        lengths[i] = in.get_golomb_up_to(field_bytes_max, length_order);
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].bytes = wire::text_of(in.get_aligned_bytes(lengths[i]));
    }
    return values;
}

}  // namespace

void put_large_fields(Outbox& outbox, const LargeFields& message, std::size_t class_count) {
    HeaderBuffer buffer;
    BitWriter out(buffer);
    out.put_golomb(message.slot, slot_order);
    out.put_golomb(message.visit);
    put_class(out, message.layout->id.index, class_count);
    out.put_golomb(message.tick, tick_order);
    put_values(outbox, MessageKind::large_fields, out, message.values);
}

std::optional<LargeFields> get_large_fields(Bytes body, Classes classes) {
    BitReader in(body);
    LargeFields message;
    message.slot = in.get_golomb_up_to(slots_max - 1, slot_order);
    message.visit = in.get_golomb_up_to(word_max);
    message.layout = get_class(in, classes);
    message.tick = in.get_golomb(tick_order);
    message.values = get_values(in, message.layout);
    if (!in.finished()) return std::nullopt;
    return message;
}

void put_large_update(Outbox& outbox, const LargeUpdate& message, std::size_t class_number,
                      std::size_t class_count) {
    HeaderBuffer buffer;
    BitWriter out(buffer);
    put_class(out, class_number, class_count);
    put_entity(out, message.entity);
    out.put_golomb(message.epoch);
    put_values(outbox, MessageKind::large_update, out, {&message.value, 1});
}

std::optional<LargeUpdate> get_large_update(Bytes body, Classes classes) {
    BitReader in(body);
    LargeUpdate message;
    message.layout = get_class(in, classes);
    message.entity = get_entity(in);
    message.epoch = in.get_golomb_up_to(word_max);
    const std::vector<LargeValue> values = get_values(in, message.layout);
    if (!in.finished() || values.size() != 1) return std::nullopt;
    message.value = values.front();
    return message;
}

}  // namespace ambit::protocol

#include "protocol/field_codes.hpp"

#include <algorithm>

namespace ambit::protocol {
namespace {

constexpr unsigned entity_index_order = 12;

}  // namespace

void put_class(BitWriter& out, std::size_t number, std::size_t count) {
    out.put(number, wire::width(count - 1));
}

const store::ClassLayout* get_class(BitReader& in, Classes classes) {
    const std::uint64_t number = in.get(wire::width(classes.size() - 1));
    if (number >= classes.size()) in.fail();
    return in.ok() ? classes[number] : nullptr;
}

void put_entity(BitWriter& out, EntityId entity) {
    out.put_golomb(entity.index, entity_index_order);
    out.put_golomb(entity.generation - 1);
}

EntityId get_entity(BitReader& in) {
    const std::uint32_t index = in.get_golomb_up_to(word_max, entity_index_order);
    return {index, in.get_golomb_up_to(word_max - 1) + 1};
}

void put_value(BitWriter& out, const store::ClassLayout& layout, const store::FieldLayout& field,
               const Word* codes) {
    const auto lanes = layout.lanes_of(field);
    if (field.is_text()) {
        out.put(codes[0], lanes[0].width);
        out.put_bytes({reinterpret_cast<const std::uint8_t*>(codes + 1), codes[0]});
        return;
    }
    for (const store::Lane& lane : lanes) out.put(*codes++, lane.width);
}

void get_value(BitReader& in, const store::ClassLayout& layout, const store::FieldLayout& field,
               Word* codes) {
    const auto lanes = layout.lanes_of(field);
    if (field.is_text()) {
        const auto length = static_cast<Word>(in.get(lanes[0].width));
        std::fill_n(codes, field.words, 0);
        codes[0] = length <= field.max_length ? length : in.fail();
        in.get_bytes({reinterpret_cast<std::uint8_t*>(codes + 1), codes[0]});
        return;
    }
    for (const store::Lane& lane : lanes) *codes++ = static_cast<Word>(in.get(lane.width));
}

}  // namespace ambit::protocol

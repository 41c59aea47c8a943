#include "protocol/field_codes.hpp"

#include <algorithm>

namespace ambit::protocol {
namespace {

constexpr unsigned entity_index_order = 12;
constexpr unsigned generation_width_bits = 6;

// Unlike `put_entity`, this never takes more than the 64 bits that the schema's limit counts.
void put_reference(BitWriter& out, const Word* codes) {
    const unsigned width = wire::width(codes[1]);
    out.put(width, generation_width_bits);
    if (width == 0) return;
    out.put(codes[1] & low_bits(width - 1), width - 1);
    out.put(codes[0], store::entity_index_bits);
}

void get_reference(BitReader& in, Word* codes) {
    const auto width = static_cast<unsigned>(in.get(generation_width_bits));
    codes[0] = codes[1] = width <= 32 ? 0 : in.fail();
    if (width == 0 || !in.ok()) return;
    codes[1] = static_cast<Word>(in.get(width - 1)) | 1U << (width - 1);
    codes[0] = static_cast<Word>(in.get(store::entity_index_bits));
}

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

void put_value(BitWriter& out, const store::FieldLayout& field, const Word* row) {
    for (const store::FieldLayout& part : field.parts()) {
        const Word* codes = row + part.first;
        if (part.is_text()) {
            out.put(codes[0], wire::width(part.max_length));
            out.put_bytes({reinterpret_cast<const std::uint8_t*>(codes + 1), codes[0]});
        } else if (part.type == FieldType::reference) {
            put_reference(out, codes);
        }
        for (const store::Lane& lane : part.lanes) out.put(*codes++, lane.width);
    }
}

void get_value(BitReader& in, const store::FieldLayout& field, Word* row) {
    for (const store::FieldLayout& part : field.parts()) {
        Word* codes = row + part.first;
        if (part.is_text()) {
            const auto length = static_cast<Word>(in.get(wire::width(part.max_length)));
            std::fill_n(codes, part.words, 0);
            codes[0] = length <= part.max_length ? length : in.fail();
            in.get_bytes({reinterpret_cast<std::uint8_t*>(codes + 1), codes[0]});
        } else if (part.type == FieldType::reference) {
            get_reference(in, codes);
        }
        for (const store::Lane& lane : part.lanes) *codes++ = static_cast<Word>(in.get(lane.width));
    }
}

}  // namespace ambit::protocol

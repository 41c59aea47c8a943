#include "gateway/bunch_writer.hpp"

#include "ambit/bunch_frames.hpp"
#include "bunch/collection_payload.hpp"
#include "bunch/frame_header.hpp"
#include "wire/text.hpp"

namespace ambit::gateway {

using bunch::BodyWriter;
using store::FieldLayout;

namespace {

void write_mask(std::size_t field_count, const Plan& plan, BodyWriter& out) {
    auto next = plan.fields.begin();
    for (std::size_t first = 0; first < field_count; first += word_bits) {
        const std::size_t end = std::min(first + word_bits, field_count);
        std::uint64_t bits = 0;
        for (; next != plan.fields.end() && (*next)->index < end; ++next)
            bits |= std::uint64_t{1} << (end - 1 - (*next)->index);
        out.put(bits, static_cast<unsigned>(end - first));
    }
}

}  // namespace

Bytes BunchWriter::frame(const bunch::Preamble& preamble, const Subject& subject,
                         const Plan& plan) {
    BodyWriter out = BodyWriter::overwriting(frame_);
    out.put(0, 8 * bunch::frame_header_bytes);
    write_preamble(preamble, out);
    write_mask(subject.fields().size(), plan, out);
    for (const FieldLayout* field : plan.fields) {
        if (field->is_collection()) {
            write_items(*field, subject.items(*field), plan.lists[field->place], out);
        } else {
            write_value(*field, subject.row_for(*field), out);
        }
    }
    // The schema's limits keep the largest object within one frame.
    const std::span frame(frame_.data(), out.end());
    bunch::put_frame_header(frame, bunch::kind_rep_delta);
    return frame;
}

void BunchWriter::write_items(const FieldLayout& field, const store::Collection& items,
                              const ItemLists& lists, BodyWriter& out) {
    out.put_varint(lists.removed.size());
    for (const ItemId id : lists.removed) write_item_id(id, out);
    for (const auto* list : {&lists.added, &lists.changed}) {
        out.put_varint(list->size());
        for (const ItemId id : *list) {
            const store::Collection::Item item = *items.find(field, id);
            write_item_id(id, out);
            out.put_varint(item.key);
            write_value(field.item(), item.row, out);
        }
    }
}

void BunchWriter::write_value(const FieldLayout& value, store::ConstRow row, BodyWriter& out) {
    if (value.type == FieldType::record) {
        record_.clear();
        BodyWriter members(record_);
        for (const FieldLayout& member : value.members) write_value(member, row, members);
        members.finish();
        out.put_counted_bytes(record_);
    } else if (value.type == FieldType::reference) {
        out.put(ids_->id_of(std::get<EntityId>(read_quantised(value, row))), 32);
    } else if (value.type == FieldType::string) {
        const Value text = read_quantised(value, row);
        out.put_counted_bytes(wire::bytes_of(std::get<std::string_view>(text)));
    } else if (value.type == FieldType::bytes) {
        out.put_counted_bytes(std::get<Bytes>(read_quantised(value, row)));
    } else {
        const store::Word* code = row.words + value.first;
        for (const store::Lane& lane : value.lanes) out.put(*code++, lane.width);
    }
}

}  // namespace ambit::gateway

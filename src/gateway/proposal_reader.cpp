#include "gateway/proposal_reader.hpp"

#include <algorithm>

#include "bunch/collection_payload.hpp"
#include "schema/field_entry.hpp"
#include "store/field_errors.hpp"
#include "wire/text.hpp"

namespace ambit::gateway {

using bunch::BodyReader;
using store::EditKind;
using store::FieldLayout;

void ProposalReader::begin(const store::ClassLayout& layout, EntityId entity, std::size_t bytes) {
    proposal_.reset(layout, entity, std::nullopt);
    proposal_.bytes = bytes;
    std::ranges::fill(proposal_.words, 0);
}

Status ProposalReader::read(BodyReader& in, std::size_t field_count) {
    const store::ClassLayout& layout = *proposal_.layout;
    for (const FieldLayout& field : std::span(layout.fields).first(field_count)) {
        if (in.get_bit()) proposal_.fields.push_back(field.index);
    }
    if (!in.ok()) return bunch::Verdict(in.fault()).error();
    for (const std::uint16_t index : proposal_.fields) {
        const FieldLayout& field = layout.fields[index];
        Status status = field.is_collection() ? read_items(in, field)
                                              : read_value(in, field, field, proposal_.row());
        if (!in.ok()) return bunch::Verdict(in.fault(), index).error();
        if (!status) return status;
    }
    in.expect_end();
    return in.ok() ? Status() : bunch::Verdict(in.fault()).error();
}

Status ProposalReader::read_items(BodyReader& in, const FieldLayout& field) {
    item_ids_.clear();
    for (const EditKind kind : {EditKind::remove, EditKind::add, EditKind::change}) {
        const bool removing = kind == EditKind::remove;
        std::uint32_t count = in.get_count(
            field.info->max_items, removing ? bunch::removal_bits_min : bunch::entry_bits_min);
        for (; count > 0 && in.ok(); --count) {
            protocol::Proposal::Edit& edit = proposal_.edits.emplace_back();
            edit.field = field.index;
            edit.kind = kind;
            edit.id = read_item_id(in);
            item_ids_.push_back(edit.id);
            if (removing) continue;
            edit.key = in.get_varint();
            // To the validator a key of 0 would mean the next one.
            if (edit.key == 0) {
                return Error{Errc::out_of_range,
                             name_of(*proposal_.layout, field) + ": an item's key is 0"};
            }
            Status status = read_value(in, field, field.item(), edit.row_for(field));
            if (!status) return status;
        }
    }
    if (bunch::has_duplicate(item_ids_)) in.fail(bunch::Fault::duplicate_id);
    return {};
}

Status ProposalReader::read_value(BodyReader& in, const FieldLayout& field,
                                  const FieldLayout& value, store::Row row) {
    if (value.type == FieldType::record) {
        in.get_counted_bytes(schema::record_bytes_max(*value.info), record_);
        BodyReader members(record_);
        for (const FieldLayout& member : value.members) {
            if (Status status = read_value(members, field, member, row); !status) return status;
        }
        members.expect_end();
        if (!members.ok()) in.fail(members.fault());
        return {};
    }
    if (value.type == FieldType::reference) {
        const ObjectId id = in.get_u32();
        if (const auto target = ids_->entity_of(id)) return store_value(field, value, row, *target);
        return Error{Errc::unknown_entity, name_of(*proposal_.layout, field) +
                                               ": there is no object " + std::to_string(id)};
    }
    if (value.is_text()) {
        in.get_counted_bytes(value.max_length, text_);
        const bool is_string = value.type == FieldType::string;
        return store_value(field, value, row,
                           is_string ? Value(wire::text_of(text_)) : Value(Bytes(text_)));
    }
    store::Word* code = row.words + value.first;
    for (const store::Lane& lane : value.lanes) {
        *code++ = static_cast<store::Word>(in.get(lane.width));
    }
    return {};
}

Status ProposalReader::store_value(const FieldLayout& field, const FieldLayout& value,
                                   store::Row row, const Value& sent) const {
    if (write_value(value, row, sent) != store::Written::refused) return {};
    return explain_refusal(name_of(*proposal_.layout, field), value, sent);
}

}  // namespace ambit::gateway

#include "protocol/item_list.hpp"

#include <algorithm>
#include <array>

#include "wire/text.hpp"

namespace ambit::protocol {
namespace {

constexpr unsigned kind_bits = 2;
constexpr unsigned heading_kind = 3;
constexpr unsigned number_order = 4;

using EntryBuffer =
    std::array<std::uint8_t, number_bits_max / 8 + item_entry_bytes_max + BitWriter::slack_bytes>;

void put_heading(std::string& list, bool replaces, std::uint32_t last_generation) {
    EntryBuffer buffer;
    BitWriter out(buffer);
    out.put(heading_kind, kind_bits);
    out.put_bit(replaces);
    out.put_golomb(last_generation, number_order);
    list += wire::text_of(out.bytes());
}

}  // namespace

std::size_t item_list_bytes_max(const store::FieldLayout& field) {
    const std::size_t item = sizeof(Word) * field.item().words + field.item().max_length;
    return item_entry_bytes_max +
           std::min(edits_max(field) * (item + item_entry_bytes_max), 3 * text_bytes_max);
}

void put_replacement(std::string& list, std::uint32_t last_generation) {
    put_heading(list, true, last_generation);
}

void put_last_generation(std::string& list, std::uint32_t last_generation) {
    put_heading(list, false, last_generation);
}

void put_item(std::string& list, const store::FieldLayout& field, store::ItemChange change,
              store::ConstRow item) {
    EntryBuffer buffer;
    BitWriter out(buffer);
    out.put(static_cast<unsigned>(change.kind), kind_bits);
    out.put_golomb(change.id.index, number_order);
    out.put_golomb(change.id.generation, number_order);
    const bool has_value = change.kind != store::EditKind::remove;
    const bool long_text = has_value && field.item().storage == store::Storage::large;
    if (long_text) {
        out.put_golomb(item.large->size(), number_order);
    } else if (has_value) {
        put_value(out, field.item(), item.words);
    }
    list += wire::text_of(out.bytes());
    if (long_text) list += *item.large;
}

ItemListReader::ItemListReader(const store::FieldLayout& field, std::string_view list)
    : field_(&field), in_(wire::bytes_of(list)) {
    BitReader ahead = in_;
    if (list.empty() || ahead.get(kind_bits) != heading_kind) return;
    replaces_ = ahead.get_bit();
    last_generation_ = ahead.get_golomb_up_to(word_max, number_order);
    ahead.get_aligned_bytes(0);
    in_ = ahead;
}

bool ItemListReader::next(store::ItemEdit& edit) {
    if (!in_.ok() || in_.finished()) return false;
    const std::uint64_t kind = in_.get(kind_bits);
    edit.kind = static_cast<store::EditKind>(kind == heading_kind ? in_.fail() : kind);
    edit.id.index = in_.get_golomb_up_to(word_max, number_order);
    edit.id.generation = in_.get_golomb_up_to(word_max, number_order);
    const store::FieldLayout& item = field_->item();
    const store::Row row = edit.row_for(*field_);
    std::size_t text_bytes = 0;
    if (edit.kind != store::EditKind::remove && item.storage == store::Storage::large) {
        text_bytes = in_.get_golomb_up_to(field_bytes_max, number_order);
    } else if (edit.kind != store::EditKind::remove) {
        get_value(in_, item, row.words);
    }
    edit.text = wire::text_of(in_.get_aligned_bytes(text_bytes));
    return in_.ok();
}

}  // namespace ambit::protocol

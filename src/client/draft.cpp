#include "client/draft.hpp"

#include <utility>

#include "protocol/item_list.hpp"
#include "store/field_errors.hpp"

namespace ambit::client {

using store::EditKind;

Draft::Draft(const Entity& entity)
    : layout_(entity.layout),
      epoch_(entity.standing().epoch),
      row_(layout_->initial_row),
      staged_(row_),
      texts_(layout_->texts),
      writes_(layout_->fields.size()),
      edits_(layout_->collections) {}

Status Draft::write(const store::FieldLayout& field, Values values, std::uint64_t number) {
    std::vector<std::string> texts(field.storage == store::Storage::large ? texts_.size() : 0);
    Status staged = write_values(*layout_, field, field, {staged_.data(), texts.data()}, values);
    if (!staged) return staged;
    const store::Written written =
        copy_field(field, {staged_.data(), texts.data()}, {row_.data(), texts_.data()});
    if (written == store::Written::new_code || writes_[field.index] == 0)
        writes_[field.index] = number;
    return {};
}

Result<ItemId> Draft::edit(const store::FieldLayout& field, store::Collection& items,
                           store::ItemChange change, Values values) {
    Edits& edits = edits_[field.place];
    const auto full = [&] {
        return std::ssize(items.ids()) + edits.growth >= std::int64_t{field.info->max_items};
    };
    if (full() || edits.count == 0) forget_answered(edits, field, items);
    if (change.kind == EditKind::add) {
        if (full()) return too_many_items(*layout_, field);
    } else if (const auto awaited = edits.awaited.find(change.id);
               awaited != edits.awaited.end() ? !awaited->second : !items.find(field, change.id)) {
        return no_such_item(*layout_, field, change.id);
    }
    store::ItemEdit item;
    if (change.kind != EditKind::remove) {
        const Status written =
            write_values(*layout_, field, field.item(), item.row_for(field), values);
        if (!written) return written.error();
    }
    if (edits.count == protocol::edits_max(field) || edits.list.size() > 2 * text_bytes_max) {
        return Error{Errc::rate_limited,
                     name_of(*layout_, field) + " has too many edits waiting to be sent"};
    }
    if (change.kind == EditKind::add) change.id = items.new_id();
    if (change.kind != EditKind::change) {
        edits.awaited[change.id] = change.kind == EditKind::add;
        edits.growth += change.kind == EditKind::add ? 1 : -1;
    }
    protocol::put_item(edits.list, field, change, item.row());
    ++edits.count;
    return change.id;
}

void Draft::forget_answered(Edits& edits, const store::FieldLayout& field,
                            const store::Collection& items) {
    edits.growth = 0;
    std::erase_if(edits.awaited, [&](const auto& entry) {
        const auto [id, wanted] = entry;
        if (items.find(field, id).has_value() == wanted) return true;
        edits.growth += wanted ? 1 : -1;
        return false;
    });
}

std::string Draft::take_large(const store::FieldLayout& field) {
    if (!field.is_collection()) return texts_[field.place];
    edits_[field.place].count = 0;
    return std::exchange(edits_[field.place].list, {});
}

}  // namespace ambit::client

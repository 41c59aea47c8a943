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

Status Draft::write(const store::FieldLayout& field, Values values, std::uint64_t number,
                    bool always) {
    std::vector<std::string> texts(field.storage == store::Storage::large ? texts_.size() : 0);
    Status staged = write_values(*layout_, field, field, {staged_.data(), texts.data()}, values);
    if (!staged) return staged;
    const store::Written written =
        copy_field(field, {staged_.data(), texts.data()}, {row_.data(), texts_.data()});
    if (always || written == store::Written::new_code || writes_[field.index] == 0)
        writes_[field.index] = number;
    return {};
}

Result<ItemId> Draft::edit(const store::FieldLayout& field, store::Collection& items,
                           store::ItemChange change, Values values) {
    Edits& edits = edits_[field.place];
    // Within an epoch nobody else edits the collection.
    if (!edits.ids) edits.ids.emplace(items.ids().begin(), items.ids().end());
    std::set<ItemId>& ids = *edits.ids;
    const bool adding = change.kind == EditKind::add;
    if (adding && ids.size() >= field.info->max_items) return too_many_items(*layout_, field);
    if (!adding && !ids.contains(change.id)) return no_such_item(*layout_, field, change.id);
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
    if (adding) change.id = *ids.insert(items.new_id()).first;
    if (change.kind == EditKind::remove) ids.erase(change.id);
    protocol::put_item(edits.list, field, change, item.row());
    ++edits.count;
    return change.id;
}

std::string Draft::take_large(const store::FieldLayout& field) {
    if (!field.is_collection()) return texts_[field.place];
    edits_[field.place].count = 0;
    return std::exchange(edits_[field.place].list, {});
}

}  // namespace ambit::client

// The part of `Server` that reads and writes fields and items, and switches conditions.
#include "server/server_impl.hpp"

namespace ambit {

using server::no_such_entity;
using store::Wanted;

namespace {

Status check_custom(const store::ClassLayout& layout, const store::FieldLayout& field) {
    if (field.condition == Condition::custom) return {};
    return Error{Errc::not_allowed,
                 name_of(layout, field) + " needs condition = \"custom\" to be switched"};
}

}  // namespace

Result<Server::Impl::Target> Server::Impl::find(EntityId entity, FieldId field,
                                                Wanted wanted) const {
    const store::Store& store = realm.world.store();
    if (!store.contains(entity)) [[unlikely]]
        return no_such_entity(entity);
    const store::ClassLayout& layout = store.layout_of(entity.index);
    const store::FieldLayout* found = find_field(layout, field, wanted);
    if (found == nullptr) [[unlikely]]
        return explain_no_field(layout, field);
    return Target{&layout, found};
}

void Server::Impl::overrule(EntityId entity, const store::FieldLayout& field) {
    if (!field.client_owned) return;
    const store::Store& store = realm.world.store();
    const bool owned = static_cast<bool>(store.standing(entity.index).owner);
    if (owned || store.layout_of(entity.index).takes_ownerless(field))
        realm.world.start_epoch(entity.index);
    if (owned && field.is_position) realm.world.note_teleport(entity.index);
}

Status Server::Impl::check_position(const store::ClassLayout& layout, Vec3 position) {
    if (layout.position() == nullptr)
        return Error{Errc::unknown_field, "class " + layout.info->name + " has no position"};
    staged.words.assign(layout.initial_row.size(), 0);
    const Value value = position;
    return write_values(layout, *layout.position(), *layout.position(),
                        {staged.words.data(), nullptr}, {&value, 1});
}

[[gnu::flatten]] Status Server::set_value(EntityId entity, FieldId field, const Value& value) {
    const auto target = impl_->find(entity, field, Wanted::value);
    if (!target) return target.error();
    const auto [layout, found] = *target;
    if (found->is_position && impl_->realm.world.has_parent(entity.index)) [[unlikely]]
        return follows_parent(*layout, *found);
    if (impl_->realm.world.write(entity.index, *found, value) == store::Written::refused)
        [[unlikely]] {
        return explain_refusal(name_of(*layout, *found), *found, value);
    }
    impl_->overrule(entity, *found);
    return {};
}

Result<Value> Server::get_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::value);
    if (!target) return target.error();
    return read_exact(*target->field, impl_->realm.world.store().row(entity.index));
}

Status Server::set_values(EntityId entity, FieldId field, Values values) {
    const auto target = impl_->find(entity, field, Wanted::values);
    if (!target) return target.error();
    const auto [layout, found] = *target;
    if (found->type != FieldType::record && values.size() == 1)
        return set_value(entity, field, values[0]);
    std::vector<store::Word>& words = impl_->staged.words;
    words.assign(layout->initial_row.size(), 0);
    Status written = write_values(*layout, *found, *found, {words.data(), nullptr}, values);
    if (!written) return written;
    impl_->realm.world.write(entity.index, *found, store::ConstRow{words.data(), nullptr});
    impl_->overrule(entity, *found);
    return {};
}

Result<std::vector<Value>> Server::get_values(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::values);
    if (!target) return target.error();
    return read_parts(*target->field, impl_->realm.world.store().row(entity.index),
                      store::read_exact);
}

Status Server::teleport(EntityId entity, Vec3 position) {
    if (!exists(entity)) return no_such_entity(entity);
    const store::ClassLayout& layout = impl_->realm.world.store().layout_of(entity.index);
    if (Status checked = impl_->check_position(layout, position); !checked) return checked;
    impl_->realm.link(entity.index, {});
    Status written = set_value(entity, {layout.id, layout.position()->index}, position);
    if (written) impl_->realm.world.note_teleport(entity.index);
    return written;
}

void Server::add_source(std::weak_ptr<ChangeSource> source) {
    impl_->realm.sources.push_back(std::move(source));
}

Result<std::span<const ItemId>> Server::items(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, Wanted::collection);
    if (!target) return target.error();
    return impl_->realm.world.store().collection(entity.index, *target->field).ids();
}

Result<std::vector<Value>> Server::item_values(EntityId entity, FieldId field, ItemId id) const {
    const auto target = impl_->find(entity, field, Wanted::collection);
    if (!target) return target.error();
    const auto [layout, found] = *target;
    const auto item = impl_->realm.world.store().collection(entity.index, *found).find(*found, id);
    if (!item) return no_such_item(*layout, *found, id);
    return read_parts(found->item(), item->row, store::read_exact);
}

Result<ItemId> Server::Impl::edit(EntityId entity, FieldId field, store::ItemChange change,
                                  Values values) {
    const auto target = find(entity, field, Wanted::collection);
    if (!target) return target.error();
    const auto [layout, found] = *target;
    const store::Collection& items = realm.world.store().collection(entity.index, *found);
    const bool adding = change.kind == store::EditKind::add;
    if (adding && items.ids().size() >= found->info->max_items)
        return too_many_items(*layout, *found);
    if (!adding && !items.find(*found, change.id)) return no_such_item(*layout, *found, change.id);
    if (change.kind != store::EditKind::remove) {
        const Status written =
            write_values(*layout, *found, found->item(), staged.row_for(*found), values);
        if (!written) return written.error();
    }
    staged.kind = change.kind;
    staged.id = adding ? realm.world.new_item_id(entity.index, *found) : change.id;
    realm.world.edit(entity.index, *found, staged);
    overrule(entity, *found);
    return staged.id;
}

Result<ItemId> Server::add_item_values(EntityId entity, FieldId field, Values values) {
    return impl_->edit(entity, field, {{}, store::EditKind::add}, values);
}

Status Server::set_item_values(EntityId entity, FieldId field, ItemId id, Values values) {
    const auto edited = impl_->edit(entity, field, {id, store::EditKind::change}, values);
    return edited ? Status() : edited.error();
}

Status Server::remove_item(EntityId entity, FieldId field, ItemId id) {
    const auto edited = impl_->edit(entity, field, {id, store::EditKind::remove}, {});
    return edited ? Status() : edited.error();
}

Status Server::set_autonomous(EntityId entity, bool autonomous) {
    if (!exists(entity)) return no_such_entity(entity);
    impl_->realm.faces.set_autonomous(entity.index, autonomous);
    return {};
}

Status Server::set_visible(EntityId entity, FieldId field, bool visible) {
    const auto target = impl_->find(entity, field, Wanted::any);
    if (!target) return target.error();
    Status custom = check_custom(*target->layout, *target->field);
    if (custom) impl_->realm.faces.set_visible(entity.index, field.index, visible);
    return custom;
}

Status Server::set_visible_to(EntityId entity, FieldId field, EntityId player,
                              std::optional<bool> visible) {
    const auto target = impl_->find(entity, field, Wanted::any);
    if (!target) return target.error();
    if (const auto session = impl_->find_session(player); !session) return session.error();
    Status custom = check_custom(*target->layout, *target->field);
    if (custom) impl_->realm.faces.set_visible_to(entity.index, field.index, player, visible);
    return custom;
}

}  // namespace ambit

#include "interest/faces.hpp"

#include <algorithm>

namespace ambit::interest {

Faces::Faces(std::span<const store::ClassLayout> layouts, world::World& world)
    : layouts_(layouts), world_(&world), copies_(layouts), classes_(world.store().class_count()) {
    everything_.set();
    for (LayoutIndex index = 0; index < layouts.size(); ++index) {
        const store::ClassLayout& layout = layouts[index];
        Class& of = classes_[layout.id.index];
        of.hides = of.hides || std::ranges::any_of(layout.fields, &store::FieldLayout::hideable);
        of.has_faces = of.hides || index != layout.id.index;
        of.special =
            of.special || of.has_faces || std::ranges::any_of(layout.fields, [](const auto& field) {
                return field.storage == store::Storage::large || field.condition != Condition::none;
            });
        if (of.hides && index == layout.id.index) of.layouts_in_use.push_back(index);
        any_special_ = any_special_ || of.special;
    }
}

LayoutIndex Faces::use_layout(ClassId class_id, std::size_t field_count) {
    if (layouts_[class_id.index].fields.size() == field_count) return class_id.index;
    const auto found = std::ranges::find_if(layouts_, [&](const store::ClassLayout& layout) {
        return layout.id == class_id && layout.fields.size() == field_count;
    });
    const auto index = static_cast<LayoutIndex>(found - layouts_.begin());
    std::vector<LayoutIndex>& in_use = classes_[class_id.index].layouts_in_use;
    if (std::ranges::count(in_use, index) == 0) {
        in_use.push_back(index);
        for (EntityIndex entity = 0; entity < subjects_.size(); ++entity) {
            if (subjects_[entity] && entities().layout_of(entity).id == class_id) unsettle(entity);
        }
    }
    return index;
}

Faces::Subject& Faces::subject_of(EntityIndex entity) {
    if (entity >= subjects_.size()) subjects_.resize(entity + 1);
    if (!subjects_[entity]) subjects_[entity] = std::make_unique<Subject>();
    return *subjects_[entity];
}

Faces::Subject& Faces::unsettle(EntityIndex entity) {
    Subject& subject = subject_of(entity);
    subject.stale = true;
    world_->touch(entity);
    return subject;
}

void Faces::set_autonomous(EntityIndex entity, bool autonomous) {
    if (!classes_[entities().layout_of(entity).id.index].hides) return;
    if (subject_of(entity).autonomous != autonomous) unsettle(entity).autonomous = autonomous;
}

bool Faces::set_passer_by(EntityIndex entity, bool passer_by) {
    const store::ClassLayout& layout = entities().layout_of(entity);
    if (!classes_[layout.id.index].hides || has_passer_by(entity) == passer_by) return false;
    unsettle(entity).passer_by = passer_by;
    return std::ranges::any_of(layout.fields, [](const store::FieldLayout& field) {
        return field.client_owned && field.condition == Condition::owner_only;
    });
}

void Faces::set_visible(EntityIndex entity, std::uint16_t field, bool visible) {
    if (subject_of(entity).switched_on[field] != visible)
        unsettle(entity).switched_on[field] = visible;
}

void Faces::set_visible_to(EntityIndex entity, std::uint16_t field, EntityId player,
                           std::optional<bool> visible) {
    auto& all = subject_of(entity).exceptions;
    Exceptions& exceptions = all[player];
    const Exceptions before = exceptions;
    exceptions.shown[field] = visible == true;
    exceptions.hidden[field] = visible == false;
    if (exceptions != before) unsettle(entity);
    if (exceptions == Exceptions{}) {
        all.erase(player);
        excepted_[player].erase(entity);
    } else {
        excepted_[player].insert(entity);
    }
}

void Faces::forget(EntityIndex entity) {
    if (entity < subjects_.size() && subjects_[entity]) {
        for (const Face& face : subjects_[entity]->faces) copies_.destroy(face.copy);
        for (const auto& [player, exceptions] : subjects_[entity]->exceptions)
            excepted_[player].erase(entity);
        subjects_[entity].reset();
    }
    if (const auto as_player = excepted_.extract(entities().id_of(entity))) {
        for (const EntityIndex other : as_player.mapped())
            unsettle(other).exceptions.erase(as_player.key());
    }
}

void Faces::update(Tick tick) {
    if (!any_special_) return;
    for (const EntityIndex entity : entities().dirty()) {
        if (!entities().alive(entity)) continue;
        const store::ClassLayout& layout = entities().layout_of(entity);
        if (!classes_[layout.id.index].has_faces) continue;
        Subject& subject = subject_of(entity);
        const std::uint16_t standing = layout.standing_index();
        const bool stale =
            std::exchange(subject.stale, false) ||
            (entities().dirty_mask(entity)[standing / word_bits] & bit_of(standing)) != 0;
        if (stale) reconcile(subject, entity);
        for (const Face& face : subject.faces) copy(face, entity, stale);
    }
    copies_.commit(tick);
}

Faces::Role Faces::role_of(const Subject& subject, EntityId player, EntityId owner,
                           LayoutIndex layout) {
    const auto found = subject.exceptions.find(player);
    return {layout, player && player == owner,
            found == subject.exceptions.end() ? Exceptions{} : found->second};
}

// Leaves the subject with one face for each role that some player could have.
void Faces::reconcile(Subject& subject, EntityIndex entity) {
    const EntityId owner = entities().standing(entity).owner;
    roles_.clear();
    for (const LayoutIndex layout :
         classes_[entities().layout_of(entity).id.index].layouts_in_use) {
        const auto want = [&](EntityId player) {
            const Role role = role_of(subject, player, owner, layout);
            if (std::ranges::count(roles_, role) == 0) roles_.push_back(role);
        };
        want({});
        want(owner);
        for (const auto& [player, exceptions] : subject.exceptions) want(player);
    }
    std::erase_if(subject.faces, [&](const Face& face) {
        const bool unwanted = std::erase(roles_, face.role) == 0;
        if (unwanted) copies_.destroy(face.copy);
        return unwanted;
    });
    for (const Role& role : roles_)
        subject.faces.push_back({role, copies_.create(role.layout).index, {}, {}});
    for (Face& face : subject.faces) decide(subject, face);
}

void Faces::decide(const Subject& subject, Face& face) const {
    const bool owner = face.role.owner;
    const bool trusted = owner && !subject.passer_by;
    const bool predicts = owner && subject.autonomous;
    const FieldMask custom =
        (subject.switched_on | face.role.exceptions.shown) & ~face.role.exceptions.hidden;
    for (const store::FieldLayout& field : layouts_[face.role.layout].fields) {
        const bool skipped = (field.condition == Condition::skip_owner && owner) ||
                             (field.condition == Condition::simulated_only && predicts);
        const bool withheld = (field.condition == Condition::owner_only && !trusted) ||
                              (field.condition == Condition::autonomous_only && !predicts) ||
                              (field.condition == Condition::custom && !custom[field.index]) ||
                              field.condition == Condition::never;
        // An owner has to start from the server's state, and to be told when it is overruled.
        face.visible[field.index] = !withheld && (!skipped || field.client_owned);
        face.unechoed[field.index] = skipped && field.client_owned;
    }
}

void Faces::copy(const Face& face, EntityIndex entity, bool everything) {
    const store::Snapshot real = entities().snapshot(entity);
    const store::ClassLayout& layout = layouts_[face.role.layout];
    bool new_epoch = false;
    if (everything) {
        store::Standing standing = real.layout->standing(real.row);
        // Both of these count writes, which may be to hidden fields.
        const bool writes =
            face.role.owner || (!standing.owner && layout.info->takes_ownerless_writes());
        if (!writes) standing.epoch = 0;
        if (layout.position() != nullptr && !face.visible[layout.position()->index])
            standing.teleports = 0;
        const store::Standing before = copies_.standing(face.copy);
        new_epoch = standing.epoch != before.epoch;
        if (standing != before) copies_.write_standing(face.copy, standing);
    }
    const auto dirty = entities().dirty_mask(entity);
    for (std::size_t word = 0; word < dirty.size(); ++word) {
        const std::uint64_t all = bits_within(word, 0, layout.standing_index());
        for (const std::uint32_t index : SetBits(everything ? all : dirty[word] & all, word)) {
            const store::FieldLayout& field = layout.fields[index];
            // It is the server that moves a child.
            const bool echoed = !face.unechoed[index] || new_epoch ||
                                (field.is_position && world_->has_parent(entity));
            if (field.storage == store::Storage::large || !echoed) continue;
            copies_.write_codes(face.copy, field,
                                face.visible[index] ? real.row + real.layout->fields[index].first
                                                    : layout.initial_row.data() + field.first);
        }
    }
}

Faces::Shown Faces::shown_to(EntityId player, EntityIndex entity, LayoutIndex layout) const {
    const ClassId class_id = layouts_[layout].id;
    if (!classes_[class_id.index].hides && layout == class_id.index) return {entity, &everything_};
    const Subject& subject = *subjects_[entity];
    const Role role = role_of(subject, player, entities().standing(entity).owner, layout);
    const Face& face = *std::ranges::find(subject.faces, role, &Face::role);
    return {face.copy | face_bit, &face.visible};
}

bool Faces::showed(EntityIndex entity, Source source, std::uint16_t field) const {
    return source < face_bit ||
           std::ranges::find(subjects_[entity]->faces, index_of(source), &Face::copy)
               ->visible[field];
}

}  // namespace ambit::interest

// The part of `Client` that says where things are to be drawn.
#include "client/client_impl.hpp"

namespace ambit {

client::Moment Client::Impl::render_moment() const {
    const client::Clock& clock = stream->clock;
    return {clock.ticks_in(clock.render_time()), replica.settled_tick(),
            clock.ticks_in(config.extrapolation_max)};
}

Value Client::Impl::drawn_value(const Target& target, const client::Moment& moment) const {
    if (!target.field->is_real() || target.field->storage != store::Storage::tracked ||
        !target.entity->listed || may_write(target) || own_row(target)) {
        return newest_value(target);
    }
    if (const client::Prediction* predicted = prediction_of(target))
        return predicted->drawn(*target.field);
    const auto [from, to, amount] = stretch_at(target.entity->track, moment);
    return stream->hand_overs.ease(*target.entity, *target.field,
                                   blend(*target.field, from, to, amount), stream->clock);
}

bool Client::Impl::has_say_in(const client::Entity& entity) const {
    return entity.id == replica.player() || entity.standing().owner == replica.player() ||
           stream->uploader.has_draft(entity.id) || stream->hand_overs.is_under_way(entity.id);
}

Result<Value> Client::interpolated_value(EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, store::Wanted::value);
    if (!target) return target.error();
    return impl_->drawn_value(*target, impl_->render_moment());
}

void Client::transforms(std::vector<Transform>& transforms) const {
    transforms.clear();
    const Impl& self = *impl_;
    if (!self.stream) return;
    const client::Moment moment = self.render_moment();
    for (const client::Slot slot : self.replica.listed_slots()) {
        const client::Entity& entity = *self.replica.at(slot);
        const store::ClassLayout& layout = *entity.layout;
        if (!layout.info->position) continue;
        // As `drawn_value`, but the usual entity's fields share one search of its track.
        const bool follows_track = !self.has_say_in(entity);
        const client::Stretch stretch = stretch_at(entity.track, moment);
        const auto draw = [&]<class T>(const store::FieldLayout& field, T& value) {
            value = follows_track && field.storage == store::Storage::tracked
                        ? store::blend_as<T>(field, stretch.from, stretch.to, stretch.amount)
                        : std::get<T>(self.drawn_value({&entity, &field}, moment));
        };
        Transform& transform = transforms.emplace_back();
        transform.entity = entity.id;
        transform.class_id = layout.id;
        draw(*layout.position(), transform.position);
        if (!layout.info->rotation) continue;
        const store::FieldLayout& rotation = layout.fields[*layout.info->rotation];
        if (rotation.type == FieldType::quaternion) draw(rotation, transform.rotation);
        if (rotation.type == FieldType::angle) draw(rotation, transform.angle);
    }
}

}  // namespace ambit

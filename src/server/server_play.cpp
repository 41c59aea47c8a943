// The part of `Server` for server-simulated play: steps, and questions about the past.
#include <cmath>

#include "rewind/past.hpp"
#include "server/server_impl.hpp"

namespace ambit {
namespace {

bool is_finite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

Time end_of_tick(Tick tick, std::uint32_t tick_rate) {
    return Time(static_cast<std::int64_t>(tick * 1'000'000 / tick_rate));
}

Result<rewind::Past> past_of(server::Realm& realm, const Result<server::Session*>& session,
                             Time claimed) {
    if (!session) return session.error();
    const Time time = realm.rewindable(claimed);
    const std::uint32_t rate = realm.config.tick_rate;
    const double ticks = static_cast<double>(time.count()) * rate / 1e6;
    // A tick's end is rounded down to a microsecond, and must not pass for a time before its jumps.
    const double next = std::ceil(ticks);
    return rewind::Past((*session)->sight, realm.sweeps,
                        end_of_tick(static_cast<Tick>(next), rate) == time ? next : ticks,
                        realm.last_tick);
}

}  // namespace

Time server::Realm::rewindable(Time claimed) const {
    const auto time_of = [&](Tick tick) { return end_of_tick(tick, config.tick_rate); };
    const Time newest = time_of(last_tick);
    const Time oldest =
        std::max(time_of(last_tick + 1) - std::chrono::milliseconds(config.rewind_max_ms),
                 time_of(last_tick - std::min(last_tick, rewind::rewound_ticks_max)));
    return std::clamp(claimed, std::min(oldest, newest), newest);
}

Step* Server::next_step() { return impl_->stepper.next(); }

Result<Value> Server::seen_value(const Viewing& viewing, EntityId entity, FieldId field) const {
    const auto target = impl_->find(entity, field, store::Wanted::value);
    if (!target) return target.error();
    if (!target->field->is_real()) {
        return Error{Errc::not_allowed, name_of(*target->layout, *target->field) +
                                            " is not interpolated, and so has no past"};
    }
    const auto past = past_of(impl_->realm, impl_->find_session(viewing.player), viewing.time);
    if (!past) return past.error();
    return past->value(entity.index, *target->field);
}

Result<std::vector<EntityId>> Server::seen_in_range(const Viewing& viewing, Vec3 centre,
                                                    float range, EntityTypes types) const {
    if (!is_finite(centre) || !(range >= 0))
        return Error{Errc::out_of_range, "the centre must be finite, and the range 0 or more"};
    const auto past = past_of(impl_->realm, impl_->find_session(viewing.player), viewing.time);
    if (!past) return past.error();
    return past->within(rewind::Vector::of(centre), range, types);
}

Result<std::vector<Hit>> Server::raycast(const Viewing& viewing, Vec3 origin, Vec3 direction,
                                         float distance, EntityTypes types) const {
    if (!is_finite(origin) || !is_finite(direction) || direction == Vec3{} || !(distance >= 0)) {
        return Error{Errc::out_of_range,
                     "a ray needs a finite origin, a direction, and a distance of 0 or more"};
    }
    const auto past = past_of(impl_->realm, impl_->find_session(viewing.player), viewing.time);
    if (!past) return past.error();
    const auto heading = rewind::Vector::of(direction);
    return past->along(
        {rewind::Vector::of(origin), heading * (1 / std::sqrt(heading.dot(heading))), distance},
        types);
}

}  // namespace ambit

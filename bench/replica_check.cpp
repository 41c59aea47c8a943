#include "replica_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

namespace ambit::bench {
namespace {

/// A label older than this is a mismatch: neither network comes near it.
constexpr std::size_t views_max = 128;

}  // namespace

ReplicaCheck::ReplicaCheck(ActorClass actor, const TrafficTruth* traffic, std::uint32_t observer)
    : actor_(std::move(actor)), traffic_(traffic), observer_(observer) {}

void ReplicaCheck::record(Tick tick, std::span<const Body> bodies,
                          std::span<const EntityId> entities, const WorkloadShape& shape) {
    const std::int64_t range_cm = shape.range_cm;
    std::vector<Seen> view;
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i].alive && within(bodies[observer_], bodies[i], range_cm) && entities[i]) {
            view.push_back({entities[i], Seen::Kind::actor, i, bodies[i]});
        }
    }
    std::ranges::sort(view, {}, [&](const Seen& seen) {
        return std::tuple(seen.number != observer_, distance_squared(bodies[observer_], seen.body),
                          seen.entity.index);
    });
    if (shape.limits.cap != 0 && view.size() > shape.limits.cap) view.resize(shape.limits.cap);
    for (std::size_t i = 0; i < view.size(); ++i)
        view[i].third = static_cast<std::uint8_t>(3 * i / view.size());
    if (traffic_ != nullptr) add_traffic(bodies[observer_], range_cm, view);
    std::ranges::sort(view, {}, &Seen::entity);
    newest_ = tick;
    views_.push_front(std::move(view));
    if (views_.size() > views_max) views_.pop_back();
}

void ReplicaCheck::add_traffic(const Body& observer, std::int64_t range_cm,
                               std::vector<Seen>& view) const {
    const auto vehicles = traffic_->vehicles();
    for (std::uint32_t i = 0; i < vehicles.size(); ++i) {
        if (!within(observer, vehicles[i].place, range_cm)) continue;
        view.push_back({traffic_->writer().vehicles()[i], Seen::Kind::vehicle, i, {}, vehicles[i]});
    }
    for (const std::uint32_t i : traffic_->virtuals_seen_from(observer)) {
        view.push_back({traffic_->writer().virtuals()[i], Seen::Kind::virtual_entity, i});
    }
}

void ReplicaCheck::check(const Client& client, Demand demand, Findings& findings) const {
    for (const EntityId entity : client.entities()) {
        const Tick label = client.tick_of(entity).value();
        const auto report = [&](std::string_view fault) {
            findings.mismatch(fmt::format("tick {}: client {} holds entity {} as of tick {}, {}",
                                          newest_, observer_, entity.index, label, fault));
        };
        ++findings.entities_checked;
        const Seen* seen = find(label, entity);
        if (seen == nullptr) {
            report("when it was not in view");
            continue;
        }
        findings.vehicles_checked += seen->kind == Seen::Kind::vehicle ? 1 : 0;
        findings.virtuals_checked += seen->kind == Seen::Kind::virtual_entity ? 1 : 0;
        if (!matches(client, *seen, label, demand)) report("with a wrong value");
        if (demand == Demand::correct) continue;
        findings.staleness_max = std::max(findings.staleness_max, newest_ - label);
        if (demand == Demand::current && label != newest_) report("which is not the newest");
    }
    if (traffic_ != nullptr && demand != Demand::correct &&
        !traffic_->holds_unstreamed_keys(client, observer_)) {
        findings.mismatch(fmt::format("tick {}: client {} has a wrong synced, local or global key",
                                      newest_, observer_));
    }
    if (demand == Demand::correct) return;
    check_absences(client, demand, findings);
    count_updates(client, findings);
}

// What is missing is as stale as it has been in view.
void ReplicaCheck::check_absences(const Client& client, Demand demand, Findings& findings) const {
    for (const Seen& seen : views_.front()) {
        if (client.contains(seen.entity)) continue;
        Tick ticks = 1;
        while (find(newest_ - ticks, seen.entity) != nullptr) ++ticks;
        findings.staleness_max = std::max(findings.staleness_max, ticks);
        if (demand != Demand::current && ticks < views_max) continue;
        findings.mismatch(fmt::format("tick {}: client {} lacks entity {}", newest_, observer_,
                                      seen.entity.index));
    }
}

// `check` has compared the values of whatever is labelled with the newest tick.
void ReplicaCheck::count_updates(const Client& client, Findings& findings) const {
    ++findings.client_ticks;
    findings.visible += views_.front().size();
    for (const Seen& seen : views_.front()) {
        const Seen* before = find(newest_ - 1, seen.entity);
        if (seen.kind != Seen::Kind::actor || (before != nullptr && before->body == seen.body))
            continue;
        Updates& updates = findings.updates[seen.third];
        ++updates.made;
        if (client.contains(seen.entity) && client.tick_of(seen.entity).value() == newest_)
            ++updates.delivered;
    }
}

void ReplicaCheck::check_stream(const Server& server, EntityId player, Findings& findings) const {
    std::vector<EntityId> streamed = server.streamed_entities(player).value();
    std::ranges::sort(streamed);
    if (std::ranges::equal(streamed, views_.front(), {}, {}, &Seen::entity)) return;
    findings.mismatch(
        fmt::format("tick {}: client {} does not stream the nearest", newest_, observer_));
}

const ReplicaCheck::Seen* ReplicaCheck::find(Tick tick, EntityId entity) const {
    if (tick > newest_ || newest_ - tick >= views_.size()) return nullptr;
    const std::vector<Seen>& view = views_[newest_ - tick];
    const auto found = std::ranges::lower_bound(view, entity, {}, &Seen::entity);
    return found != view.end() && found->entity == entity ? &*found : nullptr;
}

bool ReplicaCheck::matches(const Client& client, const Seen& seen, Tick label,
                           Demand demand) const {
    // Metadata goes reliably, so once a join is over it is no older than the fields.
    const TickRange meta_ticks{demand == Demand::correct ? 1 : label, newest_};
    if (seen.kind == Seen::Kind::vehicle) {
        return traffic_->holds_vehicle(client, seen.number, seen.vehicle, meta_ticks);
    }
    if (seen.kind == Seen::Kind::virtual_entity) {
        return traffic_->holds_virtual(client, seen.number, meta_ticks);
    }
    return matches_actor(client, seen) &&
           (traffic_ == nullptr || traffic_->holds_seat(client, seen.entity, seen.number, label));
}

bool ReplicaCheck::matches_actor(const Client& client, const Seen& seen) const {
    const auto read = [&](auto field) { return client.confirmed(seen.entity, field).value(); };
    const Body& body = seen.body;
    const Body place = body_at(read(actor_.position), actor_.form);
    const double per_radian = (1U << actor_.form.angle_bits) / (2 * std::numbers::pi);
    const bool faces_right = actor_.form.tumbles
                                 ? read(actor_.rotation) == quantised(body.rotation)
                                 : std::lround(read(actor_.yaw) * per_radian) == body.yaw;
    return place.x_cm == body.x_cm && place.y_cm == body.y_cm && place.z_cm == body.z_cm &&
           faces_right && (!actor_.form.counts || read(actor_.count) == body.count) &&
           read(actor_.health) == body.health && read(actor_.state) == body.state &&
           read(actor_.model) == body.model && read(actor_.name) == ActorName(seen.number).text() &&
           (!actor_.inventory || actor_.inventory->matches(client, seen.entity, seen.number));
}

}  // namespace ambit::bench

#include "replica_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ambit::bench {
namespace {

/// A label older than this is a mismatch: neither network comes near it.
constexpr std::size_t views_max = 128;

std::int32_t centimetres(float metres) {
    return static_cast<std::int32_t>(std::lround(metres * 100.0));
}

}  // namespace

ReplicaCheck::ReplicaCheck(ActorClass actor, std::uint32_t observer)
    : actor_(std::move(actor)), observer_(observer) {}

void ReplicaCheck::record(Tick tick, const Workload& workload, std::span<const EntityId> entities) {
    const auto bodies = workload.bodies();
    const std::int64_t range_cm = workload.shape().range_cm;
    std::vector<Seen> view;
    for (std::uint32_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i].alive && within(bodies[observer_], bodies[i], range_cm) && entities[i]) {
            view.push_back({entities[i], i, bodies[i]});
        }
    }
    std::ranges::sort(view, {}, &Seen::entity);
    newest_ = tick;
    views_.push_front(std::move(view));
    if (views_.size() > views_max) views_.pop_back();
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
        if (!matches(client, *seen)) report("with a wrong value");
        if (demand == Demand::correct) continue;
        findings.staleness_max = std::max(findings.staleness_max, newest_ - label);
        if (demand == Demand::current && label != newest_) report("which is not the newest");
    }
    if (demand != Demand::current) return;
    for (const Seen& seen : views_.front()) {
        if (client.contains(seen.entity)) continue;
        findings.mismatch(fmt::format("tick {}: client {} lacks entity {}", newest_, observer_,
                                      seen.entity.index));
    }
}

const ReplicaCheck::Seen* ReplicaCheck::find(Tick tick, EntityId entity) const {
    if (tick > newest_ || newest_ - tick >= views_.size()) return nullptr;
    const std::vector<Seen>& view = views_[newest_ - tick];
    const auto found = std::ranges::lower_bound(view, entity, {}, &Seen::entity);
    return found != view.end() && found->entity == entity ? &*found : nullptr;
}

bool ReplicaCheck::matches(const Client& client, const Seen& seen) const {
    const auto read = [&](auto field) { return client.confirmed(seen.entity, field).value(); };
    const Body& body = seen.body;
    const Vec3 position = read(actor_.position);
    const double yaw = read(actor_.yaw) / (2 * std::numbers::pi) * (1U << yaw_bits);
    return centimetres(position.x) == body.x_cm && centimetres(position.y) == body.y_cm &&
           centimetres(position.z) == body.z_cm && std::lround(yaw) == body.yaw &&
           read(actor_.health) == body.health && read(actor_.state) == body.state &&
           read(actor_.model) == body.model && read(actor_.name) == ActorName(seen.number).text() &&
           (!actor_.inventory || actor_.inventory->matches(client, seen.entity, seen.number));
}

}  // namespace ambit::bench

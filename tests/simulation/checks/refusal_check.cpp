// Every refusal has a cause that the model knows. An owner's rate or edits are never one.
#include <algorithm>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

bool is_deserved(const World& world, const ServerEvent& refusal) {
    const auto found = world.model.entities.find(refusal.entity);
    if (found == world.model.entities.end()) return false;
    const Entity& entity = found->second;
    switch (refusal.reason.code) {
        case Errc::too_fast: return world.cheats.contains({refusal.player, refusal.entity});
        case Errc::vetoed: return true;  // The hook's own feature accounts for each.
        case Errc::cooldown:
            // What a player wrote just before it was kicked is beyond the model's reach.
            return !world.testbed.server.exists(refusal.entity) ||
                   std::ranges::any_of(entity.cool_at, [&](const auto& field) {
                       return field.second > world.testbed.now();
                   });
        default: return false;
    }
}

/// Several clients may pull an ownerless entity their own ways, or have lost sight of it.
bool is_a_bad_offer(const World& world, const ServerEvent& refusal) {
    const Tick tick = world.model.last_tick();
    const Snapshot* state = world.model.snapshot_at(tick, refusal.entity);
    if (state == nullptr || state->owner) return false;
    return world.model.saw(tick, refusal.player, refusal.entity)
               ? refusal.reason.code == Errc::too_fast || refusal.reason.code == Errc::vetoed
               : refusal.reason.code == Errc::not_owner;
}

class RefusalCheck final : public Feature {
public:
    void absorb(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind != ServerEvent::Kind::update_refused) continue;
            if (is_a_bad_offer(world, event)) {
                ++world.tally["ownerless writes refused"];
                continue;
            }
            if (!is_deserved(world, event)) {
                violate("honesty", event.player, "was refused for", event.entity, event.reason.code,
                        event.reason.message);
            }
            world.model.start_epoch(world.model.entities.at(event.entity));
            ++world.tally["refusals: " + std::string(name_of(event.reason.code))];
        }
    }
};

}  // namespace

std::unique_ptr<Feature> make_refusal_check() { return std::make_unique<RefusalCheck>(); }

}  // namespace ambit::simulation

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

class RefusalCheck final : public Feature {
public:
    void absorb(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind != ServerEvent::Kind::update_refused) continue;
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

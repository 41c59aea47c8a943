// The server holds the model's entities, and streams to each player exactly the model's view.
#include <algorithm>

#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

void check_entity(const Server& server, EntityId id, const Entity& entity) {
    if (!server.exists(id)) violate("server", "has lost", id);
    if (server.net_owner(id).value() != entity.state.owner ||
        server.dimension(id).value() != entity.state.dimension ||
        server.match_of(id).value() != entity.state.match) {
        violate("server", "has the wrong owner, dimension or match for", id);
    }
    for (std::size_t i = 0; i < entity.written.size(); ++i) {
        const FieldId field{entity.class_id, static_cast<std::uint16_t>(i)};
        if (holds(server, id, field, entity.written[i])) continue;
        violate("server", "reads", describe(read(server, id, field)), "from field", i, "of", id,
                "and not", describe(entity.written[i]));
    }
}

class ServerCheck final : public Feature {
public:
    void check(World& world) override {
        const Server& server = world.testbed.server;
        const Model& model = world.model;
        if (server.entity_count() != model.entities.size() ||
            server.players().size() != model.views.size()) {
            violate("server", "counts", server.entity_count(), "entities, and the model",
                    model.entities.size());
        }
        for (const auto& [id, entity] : model.entities) check_entity(server, id, entity);
        for (const auto& [player, seen] : model.views) {
            world.require_view_of(player);
            const EntityId id = world.any_entity();
            if (server.is_streamed(player, id) != std::ranges::binary_search(seen, id)) {
                violate("view", "is_streamed is wrong about", id, "for", player);
            }
            if (seen.size() >= model.config.max_streamed_entities)
                ++world.tally["views at the cap"];
        }
    }
};

}  // namespace

std::unique_ptr<Feature> make_server_check() { return std::make_unique<ServerCheck>(); }

}  // namespace ambit::simulation

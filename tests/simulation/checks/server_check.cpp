// The server holds the model's entities, and streams to each player exactly the model's view.
// Its events tell of each change once, and in order.
#include <algorithm>
#include <map>

#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

using ServerKind = ServerEvent::Kind;

/// These rules hold whatever the model's own rule for views may say.
void check_stream(const World& world, EntityId player) {
    const Server& server = world.testbed.server;
    const Dimension dimension = server.dimension(player).value();
    for (const EntityId id : server.streamed_entities(player).value()) {
        const Dimension its = server.dimension(id).value();
        if (server.match_of(id).value() != server.match_of(player).value() ||
            (its != dimension && its != global_dimension)) {
            violate("isolation", player, "streams", id, "from another dimension or match");
        }
        std::vector<EntityId> kin = server.children(id).value();
        if (const EntityId parent = server.parent(id).value()) kin.push_back(parent);
        for (const EntityId other : kin) {
            if (server.is_streamed(player, other) || world.model.is_withheld(other)) continue;
            violate("family", player, "streams", id, "without", other);
        }
    }
}

void check_entity(const Server& server, EntityId id, const Entity& entity) {
    if (!server.exists(id)) violate("server", "has lost", id);
    if (server.net_owner(id).value() != entity.state.owner ||
        server.dimension(id).value() != entity.state.dimension ||
        server.match_of(id).value() != entity.state.match) {
        violate("server", "has the wrong owner, dimension or match for", id, "which it gives to",
                server.net_owner(id).value(), "and the model to", entity.state.owner);
    }
    if (entity.state.owner && !server.is_streamed(entity.state.owner, id)) {
        violate("owner", entity.state.owner, "does not stream", id);
    }
    if (server.parent(id).value() != entity.state.parent ||
        server.seat(id).value() != entity.state.seat ||
        server.children(id).value() != entity.children ||
        (entity.state.seat != on_foot &&
         server.occupant(entity.state.parent, entity.state.seat).value() != id)) {
        violate("family", "the server has the wrong parent, seat or children for", id);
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
            if (world.is_turn_of(player)) check_stream(world, player);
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

/// For each subject and topic, what the events say, in their order.
using Stories = std::map<std::pair<EntityId, std::string>, std::string>;

Stories stories_in(const std::vector<ServerEvent>& events) {
    Stories stories;
    for (const ServerEvent& event : events) {
        const auto tell = [&](EntityId subject, const std::string& topic, const auto&... details) {
            std::ostringstream text;
            ((text << ' ' << details), ...);
            stories[{subject, topic}] += text.str() + ';';
        };
        switch (event.kind) {
            case ServerKind::player_connect: tell(event.player, "session", "began"); break;
            case ServerKind::player_disconnect: tell(event.player, "session", "ended"); break;
            case ServerKind::dimension_change:
                tell(event.player, "dimension", event.old_dimension, "to", event.dimension);
                break;
            case ServerKind::owner_change:
                tell(event.entity, "owner", event.old_owner, "to", event.player);
                break;
            case ServerKind::entered_vehicle:
                tell(event.player, "seat", "took", +event.seat, event.entity);
                break;
            case ServerKind::left_vehicle:
                tell(event.player, "seat", "left", +event.seat, event.entity);
                break;
            case ServerKind::changed_seat:
                tell(event.player, "seat", +event.old_seat, "to", +event.seat, event.entity);
                break;
            case ServerKind::meta_change:
                tell(event.entity,
                     "key " + event.name + std::to_string(static_cast<int>(event.meta)),
                     describe(event.old_value), "to", describe(event.value), "by", event.player);
                break;
            default: break;
        }
    }
    return stories;
}

class ServerEventCheck final : public Feature {
public:
    void check(World& world) override {
        compare_stories(world);
        for (const ServerEvent& event : world.testbed.events) follow_stream(world, event);
        for (const auto& [player, seen] : world.model.views) {
            if (std::ranges::equal(streams_[player], seen)) continue;
            violate("announcements", "left", streams_[player].size(), "entities in the stream of",
                    player, "which has", seen.size());
        }
    }

private:
    static void compare_stories(World& world) {
        Stories told = stories_in(world.testbed.events);
        Stories due = stories_in(std::exchange(world.model.expected_events, {}));
        const std::set<EntityId> excused = std::exchange(world.model.in_no_set_order, {});
        for (const auto& [subject, story] : told) due.try_emplace(subject);
        for (const auto& [subject, story] : due) {
            if (told[subject] == story || excused.contains(subject.first)) continue;
            violate("announcements", "of the", subject.second, "of", subject.first,
                    "were [" + told[subject] + " ] and not [" + story + " ]");
        }
    }

    void follow_stream(const World& world, const ServerEvent& event) {
        if (event.kind == ServerKind::player_disconnect && !streams_[event.player].empty()) {
            violate("announcements", event.player, "left before its stream did");
        }
        if (event.kind != ServerKind::stream_in && event.kind != ServerKind::stream_out) return;
        std::set<EntityId>& stream = streams_[event.player];
        const bool is_in_turn = event.kind == ServerKind::stream_in
                                    ? stream.insert(event.entity).second
                                    : stream.erase(event.entity) > 0;
        if (!is_in_turn || event.class_id != world.model.classes.at(event.entity)) {
            violate("announcements", "of", event.entity, "in the stream of", event.player,
                    is_in_turn ? "name the wrong class" : "do not alternate");
        }
    }

    std::map<EntityId, std::set<EntityId>> streams_;
};

}  // namespace

std::unique_ptr<Feature> make_server_check() { return std::make_unique<ServerCheck>(); }
std::unique_ptr<Feature> make_server_event_check() { return std::make_unique<ServerEventCheck>(); }

}  // namespace ambit::simulation

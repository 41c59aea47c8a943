// The shadow scenario's side of a run: the game only assigns to its own plain structs, and the
// server finds the changes by comparing them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actor_class.hpp"
#include "ambit/binding.hpp"

namespace ambit::bench {

class ShadowWriter {
public:
    explicit ShadowWriter(std::size_t bodies) : actors_(bodies) {
        for (std::uint32_t i = 0; i < bodies; ++i) actors_[i].name = ActorName(i).text();
    }

    void bind(Server& server, const ActorClass& actor) {
        binding_ = Binding<Actor>::create(server,
                                          {{actor.position, &Actor::position},
                                           {actor.yaw, &Actor::yaw},
                                           {actor.health, &Actor::health},
                                           {actor.state, &Actor::state},
                                           {actor.model, &Actor::model},
                                           {actor.name, &Actor::name}},
                                          {.audit = false})
                       .value();
    }

    /// This is the game's work, and not the server's.
    void assign(std::uint32_t index, const Body& body) {
        Actor& actor = actors_[index];
        actor.position = position_of(body);
        actor.yaw = yaw_of(body);
        actor.health = body.health;
        actor.state = body.state;
        actor.model = body.model;
    }

    void attach(Server& server, std::uint32_t index, EntityId entity) {
        binding_->attach(server, entity, actors_[index]).check();
    }

private:
    struct Actor {
        Vec3 position;
        float yaw = 0;
        std::uint8_t health = 0, state = 0;
        std::uint16_t model = 0;
        std::string name;
    };

    std::vector<Actor> actors_;
    std::optional<Binding<Actor>> binding_;
};

}  // namespace ambit::bench

#include "cluster/luggage.hpp"

#include <algorithm>

#include "ambit/saving.hpp"
#include "cluster/records.hpp"

namespace ambit::cluster {
namespace {

Vec3 offset_in(const Data& item) {
    Data::List axes = item["offset"].items();
    axes.resize(3);
    const auto axis = [&](std::size_t index) {
        return static_cast<float>(axes[index].as_real().value_or(0));
    };
    return {axis(0), axis(1), axis(2)};
}

}  // namespace

std::vector<EntityId> party_of(const Server& server, EntityId player) {
    std::vector party{player};
    for (std::size_t next = 0; next < party.size(); ++next) {
        for (const EntityId child : server.children(party[next]).value()) {
            const bool is_player = static_cast<bool>(server.claims(child));
            if (!is_player) party.push_back(child);
        }
    }
    return party;
}

Data pack(const server::Border& border, const std::vector<EntityId>& party) {
    const Server& server = border.server();
    const ExportOptions options{[&](EntityId entity) {
        const auto found = std::ranges::find(party, entity);
        return found == party.end() ? Data() : Data(found - party.begin());
    }};
    Data::List entities;
    for (const EntityId entity : party) {
        const Vec3 offset = border.offset_of(entity);
        entities.push_back(Data::object({{"saved", *export_entity(server, entity, options)},
                                         {"parent", options.key_of(*server.parent(entity))},
                                         {"seat", *server.seat(entity)},
                                         {"offset", Data::list({offset.x, offset.y, offset.z})}}));
    }
    return Data::object(
        {{"claims", *server.claims(party.front())}, {"entities", Data::list(entities)}});
}

Status check_luggage(const Server& server, const Data& luggage) {
    const Data::List entities = luggage["entities"].items();
    if (entities.empty() ||
        text_at(entities.front()["saved"], "class") != server.config().player_class)
        return Error{Errc::unknown_class, "the two servers have different player classes"};
    for (const Data& item : entities) {
        const Result<ClassId> class_id = check_saved(server.schema(), item["saved"]);
        if (!class_id) return class_id.error();
        if (server.schema().info(*class_id).is_virtual())
            return Error{Errc::not_allowed, "an attachment's class is for virtual entities here"};
    }
    return {};
}

EntityId unpack(server::Border& border, const Data& luggage, ConnectionId connection, MatchId match,
                const Error& reason) {
    Server& server = border.server();
    const Data::List entities = luggage["entities"].items();
    if (!border.has_room_for(entities.size())) return {};
    std::vector party{border.take_in(connection, luggage["claims"], match, reason)};
    for (const Data& item : std::span(entities).subspan(1)) {
        const ClassId class_id = *server.schema().find_class(text_at(item["saved"], "class"));
        party.push_back(*server.spawn(class_id, match));
    }
    const ImportOptions options{[&](const Data& key) {
        const auto place = static_cast<std::size_t>(key.as_integer().value_or(-1));
        return place < party.size() ? party[place] : EntityId();
    }};
    // The luggage was checked. A link fails only if the schemas differ, and leaves the child loose.
    for (std::size_t place = 0; place < party.size(); ++place) {
        const Data& item = entities[place];
        (void)import_entity(server, party[place], item["saved"], options);
        if (place == 0) continue;
        const EntityId parent = options.entity_of(item["parent"]);
        const auto seat = static_cast<Seat>(number_at(item, "seat"));
        (void)(seat == on_foot ? server.attach(party[place], parent, offset_in(item))
                               : server.set_into_vehicle(party[place], parent, seat));
    }
    return party.front();
}

}  // namespace ambit::cluster

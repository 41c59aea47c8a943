// The part of `Server` that makes matches and moves players between them.
#include "server/border.hpp"
#include "server/server_impl.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

Status check_match_options(const MatchOptions& options) {
    if (options.name.size() > match_name_bytes_max)
        return Error{Errc::out_of_range, "a match's name may have at most 128 bytes"};
    if (!wire::is_utf8(options.name)) return Error{Errc::bad_text, "a match's name is not UTF-8"};
    if (options.settings.msgpack().size() > match_settings_bytes_max)
        return Error{Errc::out_of_range, "a match's settings may take at most 16 KiB"};
    return options.settings.check();
}

}  // namespace

Data server::without_entities(const Data& value) {
    return value.with_entities([](EntityId) { return Data(); });
}

bool Server::Impl::goes_with_player(EntityId entity) const {
    for (; entity; entity = realm.world.store().standing(entity.index).parent) {
        if (sessions.find(entity) != nullptr) return true;
    }
    return false;
}

void Server::Impl::start_match(MatchId match, const Error& reason) {
    realm.world.create_match(match);
    const MatchOptions& options = *realm.match_list.find(match);
    realm.events.push({.kind = ServerEvent::Kind::match_start,
                       .reason = reason,
                       .match = match,
                       .name = options.name,
                       .value = options.settings});
}

void Server::Impl::stop_match(MatchId match, const Error& reason,
                              const std::function<void(EntityId)>& going) {
    const world::Matches& running = realm.world.matches();
    const store::Store& store = realm.world.store();
    // A change source may destroy or spawn entities when it hears of a destruction.
    while (running.contains(match) && !running.entities(match).empty()) {
        const std::vector<EntityId> entities = ids_of(running.entities(match));
        // Players last, so that they are told that the rest was destroyed.
        for (const EntityId entity : entities) {
            if (!store.contains(entity) || goes_with_player(entity)) continue;
            if (going) going(entity);
            realm.destroy(entity.index);
        }
        for (const EntityId entity : entities) {
            if (sessions.find(entity) == nullptr) continue;
            // One that is carried goes along with the player that carries it.
            const store::Standing standing = store.standing(entity.index);
            if (standing.match == match && !goes_with_player(standing.parent))
                move(entity, {}, standing.dimension);
        }
    }
    if (!running.contains(match)) return;
    realm.colshapes.destroy_all_in(match);
    realm.world.destroy_match(match);
    realm.events.push({.kind = ServerEvent::Kind::match_stop,
                       .reason = reason,
                       .match = match,
                       .name = realm.match_list.find(match)->name});
}

Result<MatchId> Server::create_match(const MatchOptions& options) {
    server::Realm& realm = impl_->realm;
    if (const Status valid = check_match_options(options); !valid) return valid.error();
    if (const auto existing = realm.match_list.find(options.name)) return *existing;
    server::Neighbours* neighbours = realm.neighbours;
    const std::string name =
        neighbours != nullptr && options.name.empty() ? neighbours->name_new_match() : options.name;
    Result<MatchId> match =
        realm.match_list.add({name, server::without_entities(options.settings)});
    if (!match) return match;
    if (neighbours == nullptr) {
        impl_->start_match(*match, {});
    } else {
        neighbours->match_created(*match, name);
    }
    return match;
}

Result<MatchId> Server::find_match(std::string_view name) const {
    if (const auto found = impl_->realm.match_list.find(std::string(name))) return *found;
    return Error{Errc::unknown_match, "no match is called \"" + wire::printable(name) + '"'};
}

Result<MatchInfo> Server::match_info(MatchId match) const {
    server::Realm& realm = impl_->realm;
    if (match == MatchId{}) return MatchInfo{};
    const MatchOptions* options = realm.match_list.find(match);
    if (options == nullptr) return realm.no_such_match(match);
    return MatchInfo{options->name, options->settings, realm.world.matches().contains(match)};
}

std::vector<MatchId> Server::matches() const {
    std::vector<MatchId> all(1);
    for (const auto& [match, options] : impl_->realm.match_list.all()) all.push_back(match);
    return all;
}

Status Server::destroy_match(MatchId match) {
    if (match == MatchId{}) return Error{Errc::not_allowed, "match 0 cannot be destroyed"};
    server::Realm& realm = impl_->realm;
    impl_->stop_match(match, {Errc::closed, "the match was destroyed"}, {});
    if (realm.match_list.find(match) == nullptr) return realm.no_such_match(match);
    const MatchOptions options = realm.match_list.take(match);
    if (realm.neighbours != nullptr) realm.neighbours->match_destroyed(options.name);
    return {};
}

Status Server::join_match(EntityId player, MatchId match) {
    const auto session = impl_->find_session(player);
    if (!session) return session.error();
    server::Realm& realm = impl_->realm;
    const bool is_here = realm.world.matches().contains(match);
    if (!is_here && realm.match_list.find(match) == nullptr) return realm.no_such_match(match);
    if (!is_here && !(*session)->takes_notes)
        return Error{Errc::not_allowed, "a gateway client cannot follow to another server"};
    if (realm.neighbours != nullptr) realm.neighbours->player_sent(player, match);
    if (!is_here) return {};
    const store::Standing standing = realm.world.store().standing(player.index);
    if (standing.match == match)
        realm.events.push(
            {.kind = ServerEvent::Kind::match_change, .player = player, .match = match});
    impl_->move(player, match, standing.dimension);
    return {};
}

Result<MatchId> Server::match_of(EntityId entity) const {
    if (!exists(entity)) return server::no_such_entity(entity);
    return impl_->realm.world.store().standing(entity.index).match;
}

Result<std::vector<EntityId>> Server::match_entities(MatchId match) const {
    const world::World& world = impl_->realm.world;
    if (!world.matches().contains(match)) return impl_->realm.no_such_match(match);
    return impl_->ids_of(world.matches().entities(match));
}

}  // namespace ambit

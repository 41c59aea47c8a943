// A server's events, players, hooks, metadata, calls and saving.
#include "ambit/saving.hpp"
#include "capi/metadata.hpp"
#include "capi/server_object.hpp"

namespace ambit::capi {
namespace {

static_assert(AMBIT_SERVER_EVENT_CLUSTER_EVENT ==
              static_cast<int>(ServerEvent::Kind::cluster_event));

bool has_reason(const ServerEvent& event) {
    using enum ServerEvent::Kind;
    if (event.kind == player_connect || event.kind == match_start)
        return event.reason.code != Errc::closed;
    return event.kind == match_stop || event.kind == move_failed ||
           event.kind == player_disconnect || event.kind == connect_denied ||
           event.kind == player_away || event.kind == update_refused ||
           event.kind == message_refused || (event.kind == call_result && !event.value);
}

ambit_server_event c_server_event(const ServerEvent& event, Copies& copies) {
    return {.kind = static_cast<ambit_server_event_kind>(event.kind),
            .class_id = c_id(event.class_id),
            .player = c_id(event.player),
            .entity = c_id(event.entity),
            .old_owner = c_id(event.old_owner),
            .match = c_id(event.match),
            .connection = c_id(event.connection),
            .colshape = c_id(event.colshape),
            .call = c_id(event.call),
            .dimension = event.dimension,
            .old_dimension = event.old_dimension,
            .seat = event.seat,
            .old_seat = event.old_seat,
            .meta = static_cast<ambit_meta>(event.meta),
            .delivery = static_cast<ambit_delivery>(event.delivery),
            .name = copies.text(event.name),
            .args = copies.args(event.args),
            .value = copies.data(event.value),
            .old_value = copies.data(event.old_value),
            .reason = {has_reason(event) ? status_of(event.reason.code) : AMBIT_OK,
                       copies.text(event.reason.message)}};
}

Result<ambit_traffic> traffic_of(const Server& server, EntityId player) {
    const Result<TrafficStats> stats = player ? server.stats(player) : server.stats();
    if (!stats) return stats.error();
    return ambit_traffic{.bytes_sent = stats->bytes_sent,
                         .datagrams_sent = stats->datagrams_sent,
                         .datagrams_lost = stats->datagrams_lost,
                         .records_sent = stats->records_sent,
                         .records_deferred = stats->records_deferred,
                         .updates_accepted = stats->updates_accepted,
                         .updates_refused = stats->updates_refused,
                         .updates_stale = stats->updates_stale,
                         .inputs_taken = stats->inputs_taken,
                         .inputs_missing = stats->inputs_missing,
                         .round_trip = stats->round_trip.count()};
}

ambit_status install_veto_hook(ServerObject& self, ambit_veto_hook hook, void* user) {
    if (!self.allows(Access::drive)) return AMBIT_NOT_ALLOWED;
    self.server->set_veto_hook([&self, hook, user, values = std::vector<ambit_value>()](
                                   const ProposedChange& change) mutable {
        if (hook == nullptr) return true;
        values.clear();
        for (const Value& value : change.values) values.push_back(c_value(value));
        return self.call_out(Access::change, [&] {
            return hook(user, c_id(change.player), c_id(change.entity), c_id(change.field),
                        {values.data(), values.size()});
        });
    });
    return AMBIT_OK;
}

template <auto Set>
ambit_status install_parting_hook(ServerObject& self, ambit_leave_hook hook, void* user) {
    if (!self.allows(Access::drive)) return AMBIT_NOT_ALLOWED;
    (self.server->*Set)([&self, hook, user](EntityId entity) {
        if (hook != nullptr) self.call_out(Access::read, [&] { hook(user, c_id(entity)); });
    });
    return AMBIT_OK;
}

Result<Data> export_for_c(ServerObject& self, EntityId entity, const ambit_saving_options* given) {
    ExportOptions options;
    std::optional<Error> bad_key;
    if (given != nullptr && given->key_of != nullptr) {
        options.key_of = [&](EntityId referent) {
            const ambit_bytes packed = self.call_out(
                Access::read, [&] { return given->key_of(given->user, c_id(referent)); });
            Data key;
            if (const ambit_status status = from_c(packed, key))
                bad_key = {static_cast<Errc>(status - 1), std::string("key_of: ") + ambit_error()};
            return key;
        };
    }
    Result<Data> data = export_entity(*self.server, entity, options);
    return bad_key ? *bad_key : std::move(data);
}

/// Runs `import(options)`, if the server may be changed now.
template <class Import>
auto import_for_c(ServerObject& self, const ambit_saving_options* given, Import import)
    -> decltype(import(ImportOptions())) {
    if (!self.allows(Access::change)) return Error{Errc::not_allowed, ambit_error()};
    ImportOptions options{.skip_unknown_fields = given != nullptr && given->skip_unknown_fields};
    if (given != nullptr && given->entity_of != nullptr) {
        options.entity_of = [&](const Data& key) {
            return EntityId::from_number(self.call_out(Access::read, [&] {
                return given->entity_of(given->user, c_bytes(key.msgpack()));
            }));
        };
    }
    return import(options);
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_server_take_events(ambit_server* server, uint64_t kinds,
                                      ambit_server_events* events) {
    const auto take = [](ServerObject& self, std::uint64_t wanted) -> Result<ambit_server_events> {
        if (!self.allows(Access::change)) return Error{Errc::not_allowed, ambit_error()};
        self.batch.take(*self.server, wanted, c_server_event);
        return ambit_server_events{self.batch.events.data(), self.batch.events.size()};
    };
    return give(events, server, take, kinds);
}

// ---- Players ----

ambit_status ambit_server_accept(ambit_server* server, ambit_connection connection,
                                 ambit_entity* player) {
    return give(player, server, &Server::accept, connection);
}

ambit_status ambit_server_decline(ambit_server* server, ambit_connection connection,
                                  ambit_text reason) {
    return run(server, &Server::decline, connection, reason);
}

ambit_status ambit_server_players(ambit_server* server, ambit_ids* players) {
    return give(players, server, &Server::players);
}

ambit_status ambit_server_player_of(ambit_server* server, ambit_connection connection,
                                    ambit_entity* player) {
    return give(player, server, &Server::player_of, connection);
}

ambit_status ambit_server_connection_of(ambit_server* server, ambit_entity player,
                                        ambit_connection* connection) {
    return give(connection, server, &Server::connection_of, player);
}

ambit_status ambit_server_claims(ambit_server* server, ambit_entity player, ambit_bytes* claims) {
    return give(claims, server, &Server::claims, player);
}

ambit_status ambit_server_request_claims(ambit_server* server, ambit_connection connection,
                                         ambit_bytes* claims) {
    return give(claims, server, &Server::request_claims, connection);
}

ambit_status ambit_server_is_away(ambit_server* server, ambit_entity player, bool* away) {
    return give(away, server, &Server::is_away, player);
}

ambit_status ambit_server_kick(ambit_server* server, ambit_entity player, ambit_text reason) {
    return run(server, &Server::kick, player, reason);
}

ambit_status ambit_server_set_budget(ambit_server* server, ambit_entity player,
                                     uint32_t bytes_per_second) {
    return run(server, &Server::set_budget, player, bytes_per_second);
}

ambit_status ambit_server_traffic(ambit_server* server, ambit_entity player,
                                  ambit_traffic* traffic) {
    return give(traffic, server, traffic_of, player);
}

ambit_status ambit_server_last_tick(ambit_server* server, uint64_t* tick) {
    return give(tick, server, &Server::last_tick);
}

// ---- Hooks ----

ambit_status ambit_server_set_veto_hook(ambit_server* server, ambit_veto_hook hook, void* user) {
    return run(server, install_veto_hook, hook, user);
}

ambit_status ambit_server_set_leave_hook(ambit_server* server, ambit_leave_hook hook, void* user) {
    return run(server, install_parting_hook<&Server::set_leave_hook>, hook, user);
}

ambit_status ambit_server_set_removal_hook(ambit_server* server, ambit_leave_hook hook,
                                           void* user) {
    return run(server, install_parting_hook<&Server::set_removal_hook>, hook, user);
}

// ---- Metadata ----

ambit_status ambit_server_meta(ambit_server* server, ambit_entity entity, ambit_meta kind,
                               ambit_text key, ambit_bytes* value) {
    return give(value, server, read_meta<Server>, entity, kind, key);
}

ambit_status ambit_server_meta_keys(ambit_server* server, ambit_entity entity, ambit_meta kind,
                                    ambit_texts* keys) {
    return give(keys, server, list_meta<Server>, entity, kind);
}

ambit_status ambit_server_set_meta(ambit_server* server, ambit_entity entity, ambit_meta kind,
                                   ambit_text key, ambit_bytes value) {
    return run(server, write_meta<Server>, entity, kind, key, value);
}

ambit_status ambit_server_set_meta_map(ambit_server* server, ambit_entity entity, ambit_meta kind,
                                       ambit_bytes map) {
    const auto set = [](Server& self, EntityId id, Meta of, const Data::Members& values) {
        return id ? self.set_meta(id, of, values) : self.set_meta(of, values);
    };
    return run(server, set, entity, kind, map);
}

ambit_status ambit_server_delete_meta(ambit_server* server, ambit_entity entity, ambit_meta kind,
                                      ambit_text key, bool* was_there) {
    return give(was_there, server, erase_meta<Server>, entity, kind, key);
}

// ---- Events and calls to clients ----

ambit_status ambit_server_emit(ambit_server* server, ambit_entity player, ambit_text name,
                               ambit_bytes args, ambit_delivery delivery) {
    return run(server, &Server::emit, player, name, args, delivery);
}

ambit_status ambit_server_emit_to(ambit_server* server, ambit_ids players, ambit_text name,
                                  ambit_bytes args, ambit_delivery delivery) {
    return run(server, &Server::emit_to, players, name, args, delivery);
}

ambit_status ambit_server_emit_all(ambit_server* server, ambit_text name, ambit_bytes args,
                                   ambit_delivery delivery) {
    return run(server, &Server::emit_all, name, args, delivery);
}

ambit_status ambit_server_emit_streaming(ambit_server* server, ambit_entity entity, ambit_text name,
                                         ambit_bytes args, ambit_delivery delivery) {
    return run(server, &Server::emit_streaming, entity, name, args, delivery);
}

ambit_status ambit_server_emit_cluster(ambit_server* server, ambit_text name, ambit_bytes args) {
    return run(server, &Server::emit_cluster, name, args);
}

ambit_status ambit_server_call(ambit_server* server, ambit_entity player, ambit_text name,
                               ambit_bytes args, int64_t timeout, ambit_call* call) {
    return give(call, server, &Server::call, player, name, args,
                timeout == 0 ? call_to_client_timeout.count() : timeout);
}

ambit_status ambit_server_answer(ambit_server* server, ambit_call call, ambit_bytes value) {
    return run(server, &Server::answer, call, value);
}

ambit_status ambit_server_reject(ambit_server* server, ambit_call call, ambit_text message) {
    return run(server, &Server::reject, call, message);
}

// ---- Saving ----

ambit_status ambit_server_export_entity(ambit_server* server, ambit_entity entity,
                                        const ambit_saving_options* options, ambit_bytes* data) {
    return give(data, server, export_for_c, entity, options);
}

ambit_status ambit_server_import_entity(ambit_server* server, ambit_entity entity, ambit_bytes data,
                                        const ambit_saving_options* options) {
    const auto load = [](ServerObject& self, EntityId id, const Data& saved,
                         const ambit_saving_options* given) {
        return import_for_c(self, given, [&](const ImportOptions& converted) {
            return import_entity(*self.server, id, saved, converted);
        });
    };
    return run(server, load, entity, data, options);
}

ambit_status ambit_server_spawn_imported(ambit_server* server, ambit_bytes data, ambit_match match,
                                         const ambit_saving_options* options,
                                         ambit_entity* entity) {
    const auto load = [](ServerObject& self, const Data& saved, MatchId into,
                         const ambit_saving_options* given) {
        return import_for_c(self, given, [&](const ImportOptions& converted) {
            return spawn_imported(*self.server, saved, into, converted);
        });
    };
    return give(entity, server, load, data, match, options);
}

// Making, configuring and destroying a server.
#include "capi/schema_object.hpp"
#include "capi/server_object.hpp"

namespace ambit::capi {
namespace {

/// Calls `visit(c_member, cpp_member)` for each setting that has one type in both.
template <class CConfig, class Config, class Visit>
void pair_settings(CConfig& c, Config& cpp, Visit visit) {
    visit(c.tick_rate, cpp.tick_rate);
    visit(c.max_players, cpp.max_players);
    visit(c.max_entities, cpp.max_entities);
    visit(c.streaming_distance, cpp.streaming_distance);
    visit(c.streaming_margin, cpp.streaming_margin);
    visit(c.migration_distance, cpp.migration_distance);
    visit(c.max_streamed_entities, cpp.max_streamed_entities);
    visit(c.streaming_interval_ms, cpp.streaming_interval_ms);
    visit(c.migration_interval_ms, cpp.migration_interval_ms);
    visit(c.colshape_interval_ms, cpp.colshape_interval_ms);
    visit(c.client_bytes_per_second, cpp.client_bytes_per_second);
    visit(c.client_timeout_ms, cpp.client_timeout_ms);
    visit(c.resume_timeout_ms, cpp.resume_timeout_ms);
    visit(c.players_per_address, cpp.players_per_address);
    visit(c.connection_queue_timeout_ms, cpp.connection_queue_timeout_ms);
    visit(c.client_event_bytes_max, cpp.client_event_bytes_max);
    visit(c.server_event_bytes_max, cpp.server_event_bytes_max);
    visit(c.client_events_per_second, cpp.client_events_per_second);
    visit(c.pending_calls_max, cpp.pending_calls_max);
    visit(c.rewind_max_ms, cpp.rewind_max_ms);
    visit(c.connection_queue, cpp.connection_queue);
    visit(c.client_stream_synced_meta, cpp.client_stream_synced_meta);
}

template <class CConfig, class Config, class Visit>
void pair_caps(CConfig& c, Config& cpp, Visit visit) {
    visit(c.max_streaming_players, cpp.max_streaming_players);
    visit(c.max_streaming_vehicles, cpp.max_streaming_vehicles);
    visit(c.max_streaming_peds, cpp.max_streaming_peds);
    visit(c.max_streaming_objects, cpp.max_streaming_objects);
}

constexpr std::int32_t no_cap = -1;

}  // namespace

ambit_status from_c(const ambit_server_config* given, ServerConfig& config) {
    if (given == nullptr) return AMBIT_OK;
    if (const ambit_status status = check_defaulted(*given, "ambit_server_config")) return status;
    if (given->up_axis > AMBIT_UP_Y) return fail_enumerator(given->up_axis, "ambit_up_axis");
    config.up_axis = given->up_axis == AMBIT_UP_Y ? UpAxis::y : UpAxis::z;
    pair_settings(*given, config, [](auto from, auto& to) { to = from; });
    // Any other negative number becomes one that the server refuses.
    pair_caps(*given, config, [](std::int32_t from, auto& to) {
        if (from != no_cap) to = static_cast<std::uint32_t>(from);
    });
    return from_c_each(given->spawn, config.spawn, given->player_class, config.player_class);
}

ambit_server_config c_config(const ServerConfig& config) {
    ambit_server_config converted{};
    converted.size = sizeof converted;
    pair_settings(converted, config, [](auto& to, auto from) { to = from; });
    pair_caps(converted, config, [](std::int32_t& to, const auto& from) {
        to = from ? static_cast<std::int32_t>(*from) : no_cap;
    });
    converted.up_axis = config.up_axis == UpAxis::y ? AMBIT_UP_Y : AMBIT_UP_Z;
    converted.spawn = c_vec3(config.spawn);
    converted.player_class = c_text(config.player_class);
    return converted;
}

}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_server_config ambit_server_config_default() {
    static const ServerConfig defaults;
    return c_config(defaults);
}

ambit_status ambit_server_create(const ambit_schema* schema, const ambit_server_config* config,
                                 ambit_server** server) {
    if (server == nullptr) return fail_null("the output");
    const auto create = [](const Schema& classes, const ServerConfig& settings,
                           ambit_server** out) {
        auto created = Server::create(classes, settings);
        if (!created) return fail(created.error());
        auto object = std::make_unique<ServerObject>();
        object->server = &object->loop.emplace(ServerLoop{std::move(*created)}).server;
        return hand_out(std::move(object), out);
    };
    return run(schema, create, config, server);
}

ambit_status ambit_server_destroy(ambit_server* server) {
    if (server == nullptr) return AMBIT_OK;
    auto* object = find<ServerObject>(server);
    if (object == nullptr) return AMBIT_BAD_ARGUMENT;
    if (!object->allows(Access::drive)) return AMBIT_NOT_ALLOWED;
    object->server->set_leave_hook({});
    object->server->set_removal_hook({});
    return destroy_handle(server, ServerObject::type);
}

ambit_status ambit_server_get_config(ambit_server* server, ambit_server_config* config) {
    return give(config, server, [](const Server& self) { return c_config(self.config()); });
}

ambit_status ambit_server_reconfigure(ambit_server* server, const ambit_server_config* config) {
    return config == nullptr ? fail_null("the config") : run(server, &Server::reconfigure, config);
}

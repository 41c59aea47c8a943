// What scripts call the members of each C struct. `members(value, visit)` gives `visit` each name
// and member, and so serves both to read an object and to make one.
#pragma once

#include <span>

#include "ambit/ambit.h"

namespace ambit::node {

void members(ambit_vec3& value, auto visit) {
    visit("x", value.x);
    visit("y", value.y);
    visit("z", value.z);
}

void members(ambit_quat& value, auto visit) {
    visit("x", value.x);
    visit("y", value.y);
    visit("z", value.z);
    visit("w", value.w);
}

void members(ambit_reason& value, auto visit) {
    visit("status", value.status);
    visit("message", value.message);
}

void members(ambit_column& value, auto visit) {
    visit("type", value.type);
    visit("data", value.data);
    visit("stride", value.stride);
}

// ---- Schemas and settings ----

void members(ambit_field_info& value, auto visit) {
    visit("name", value.name);
    visit("type", value.type);
    visit("clientOwned", value.client_owned);
    visit("predicted", value.predicted);
    visit("intMin", value.int_min);
    visit("intMax", value.int_max);
    visit("min", value.min);
    visit("max", value.max);
    visit("enumerators", value.enumerators);
    visit("members", std::span(value.members, value.member_count));
}

void members(ambit_class_info& value, auto visit) {
    visit("name", value.name);
    visit("type", value.type);
    visit("seats", value.seats);
    visit("position", value.position);
    visit("rotation", value.rotation);
    visit("fields", std::span(value.fields, value.field_count));
    visit("inputs", std::span(value.inputs, value.input_count));
}

/// As `server.toml` spells them. Each must be here, since scripts pass the whole struct back.
void members(ambit_server_config& value, auto visit) {
    visit("size", value.size);
    visit("tickRate", value.tick_rate);
    visit("maxPlayers", value.max_players);
    visit("maxEntities", value.max_entities);
    visit("streamingDistance", value.streaming_distance);
    visit("streamingMargin", value.streaming_margin);
    visit("migrationDistance", value.migration_distance);
    visit("maxStreamedEntities", value.max_streamed_entities);
    visit("maxStreamingPlayers", value.max_streaming_players);
    visit("maxStreamingVehicles", value.max_streaming_vehicles);
    visit("maxStreamingPeds", value.max_streaming_peds);
    visit("maxStreamingObjects", value.max_streaming_objects);
    visit("streamingTickRate", value.streaming_interval_ms);
    visit("migrationTickRate", value.migration_interval_ms);
    visit("colShapeTickRate", value.colshape_interval_ms);
    visit("upAxis", value.up_axis);
    visit("spawnX", value.spawn.x);
    visit("spawnY", value.spawn.y);
    visit("spawnZ", value.spawn.z);
    visit("clientBytesPerSecond", value.client_bytes_per_second);
    visit("clientTimeout", value.client_timeout_ms);
    visit("resumeTimeout", value.resume_timeout_ms);
    visit("duplicatePlayers", value.players_per_address);
    visit("connectionQueue", value.connection_queue);
    visit("connectionQueueTimeout", value.connection_queue_timeout_ms);
    visit("maxClientScriptEventSize", value.client_event_bytes_max);
    visit("maxServerScriptEventSize", value.server_event_bytes_max);
    visit("clientEventsPerSecond", value.client_events_per_second);
    visit("maxPendingCalls", value.pending_calls_max);
    visit("maxRewind", value.rewind_max_ms);
    visit("clientStreamSyncedMeta", value.client_stream_synced_meta);
    visit("playerClass", value.player_class);
}

void members(ambit_settings_info& value, auto visit) {
    visit("schema", value.schema);
    visit("spawnSpread", value.spawn_spread);
    visit("shutdownTimeout", value.shutdown_timeout_ms);
    visit("hasGateway", value.listen.network_peer);
    visit("name", value.name);
    visit("resources", value.resources);
    visit("resourcesDir", value.resources_dir);
}

// ---- The world ----

void members(ambit_entity_info& value, auto visit) {
    visit("classId", value.class_id);
    visit("dimension", value.dimension);
    visit("match", value.match);
    visit("netOwner", value.net_owner);
    visit("parent", value.parent);
    visit("seat", value.seat);
}

void members(ambit_match_info& value, auto visit) {
    visit("name", value.name);
    visit("settings", value.settings);
    visit("isHere", value.is_here);
}

void members(ambit_group_info& value, auto visit) {
    visit("maxEntitiesInStream", value.max_entities_in_stream);
    visit("maxStreamingDistance", value.max_streaming_distance);
}

void members(ambit_virtual_info& value, auto visit) {
    visit("group", value.group);
    visit("streamingDistance", value.streaming_distance);
}

void members(ambit_virtual_options& value, auto visit) {
    visit("streamingDistance", value.streaming_distance);
    visit("match", value.match);
    visit("hasClass", value.has_class);
    visit("classId", value.class_id);
    visit("data", value.data);
}

void members(ambit_viewpoint& value, auto visit) {
    visit("entity", value.entity);
    visit("point", value.point);
}

void members(ambit_scope& value, auto visit) {
    visit("match", value.match);
    visit("dimension", value.dimension);
    visit("types", value.types);
}

void members(ambit_hit& value, auto visit) {
    visit("entity", value.entity);
    visit("distance", value.distance);
    visit("point", value.point);
}

void members(ambit_traffic& value, auto visit) {
    visit("bytesSent", value.bytes_sent);
    visit("datagramsSent", value.datagrams_sent);
    visit("datagramsLost", value.datagrams_lost);
    visit("recordsSent", value.records_sent);
    visit("recordsDeferred", value.records_deferred);
    visit("updatesAccepted", value.updates_accepted);
    visit("updatesRefused", value.updates_refused);
    visit("updatesStale", value.updates_stale);
    visit("inputsTaken", value.inputs_taken);
    visit("inputsMissing", value.inputs_missing);
    visit("roundTrip", value.round_trip);
}

// ---- Hosts and transports ----

void members(ambit_host_info& value, auto visit) {
    visit("port", value.port);
    visit("httpPort", value.http_port);
    visit("address", value.address);
    visit("httpAddress", value.http_address);
    visit("pin", value.pin);
    visit("url", value.url);
    visit("inspectorUrl", value.inspector_url);
}

void members(ambit_peer& value, auto visit) {
    visit("transport", value.transport);
    visit("ip", value.ip);
}

void members(ambit_wakeup& value, auto visit) {
    visit("timeout", value.timeout);
    visit("descriptor", value.descriptor);
}

void members(ambit_link& value, auto visit) {
    visit("windowBytes", value.window_bytes);
    visit("reliableBytes", value.reliable_bytes);
    visit("datagramBytes", value.datagram_bytes);
}

void members(ambit_outgoing& value, auto visit) {
    visit("connection", value.connection);
    visit("channel", value.channel);
    visit("bytes", value.bytes);
}

void members(ambit_closing& value, auto visit) {
    visit("connection", value.connection);
    visit("reason", value.reason);
}

void members(ambit_output& value, auto visit) {
    visit("messages", value.messages);
    visit("closings", std::span(value.closings, value.closing_count));
}

}  // namespace ambit::node

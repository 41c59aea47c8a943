// A client's replica and its loop.
#include "capi/client_object.hpp"
#include "capi/columns.hpp"
#include "capi/schema_object.hpp"

namespace ambit::capi {

/// One of the three ways to read a field.
struct Reading {
    Result<Value> (Client::*value)(EntityId, FieldId) const = nullptr;
    Result<std::vector<Value>> (Client::*values)(EntityId, FieldId) const = nullptr;
};

ambit_status from_c(ambit_reading number, Reading& reading) {
    switch (number) {
        case AMBIT_NEWEST: reading = {&Client::get_value, &Client::get_values}; break;
        case AMBIT_INTERPOLATED:
            reading = {&Client::interpolated_value, &Client::get_values};
            break;
        case AMBIT_CONFIRMED:
            reading = {&Client::confirmed_value, &Client::confirmed_values};
            break;
        default: return fail_enumerator(number, "ambit_reading");
    }
    return AMBIT_OK;
}

ambit_status from_c(const ambit_client_config* given, ClientConfig& config) {
    if (given == nullptr) return AMBIT_OK;
    if (const ambit_status status = check_defaulted(*given, "ambit_client_config")) return status;
    if (!(given->teleport_speed > 0))
        return fail(Errc::bad_config, "teleport_speed must be above 0");
    config.teleport_speed = given->teleport_speed;
    config.keep_departed = given->keep_departed;
    const ambit_text payload{reinterpret_cast<const char*>(given->payload.data),
                             given->payload.size};
    return from_c_each(given->interpolation_delay_max, config.interpolation_delay_max,
                       given->extrapolation_max, config.extrapolation_max, given->correction_time,
                       config.correction_time, given->reconnect_time, config.reconnect_time,
                       payload, config.payload, given->token, config.token);
}

namespace {

static_assert(AMBIT_CLIENT_RECONNECTING == static_cast<int>(ClientState::reconnecting));

ambit_client_info describe_client(const Client& client) {
    const ClientStats& stats = client.stats();
    const bool cut_off =
        client.state() == ClientState::closed || client.state() == ClientState::reconnecting;
    return {.state = static_cast<ambit_client_state>(client.state()),
            .tick_rate = client.tick_rate(),
            .up_axis = client.up_axis() == UpAxis::y ? AMBIT_UP_Y : AMBIT_UP_Z,
            .player = c_id(client.player()),
            .match = c_id(client.match()),
            .newest_tick = client.newest_tick(),
            .server_time = client.server_time().count(),
            .render_time = client.render_time().count(),
            .round_trip = client.round_trip().count(),
            .bytes_received = stats.bytes_received,
            .bytes_sent = stats.bytes_sent,
            .frames = stats.frames,
            .datagrams_late = stats.datagrams_late,
            .decode_errors = stats.decode_errors,
            .events_dropped = stats.events_dropped,
            .corrections = stats.corrections,
            .reconnects = stats.reconnects,
            .inputs_buffered = stats.inputs_buffered,
            .wants_connection = client.wants_connection(),
            .close_reason = cut_off ? c_reason(client.close_reason()) : ambit_reason{}};
}

ambit_transforms list_transforms(ClientObject& self) {
    self.client->transforms(self.drawn);
    self.transforms.resize(self.drawn.size());
    std::ranges::transform(self.drawn, self.transforms.begin(), [](const Transform& drawn) {
        return ambit_transform{c_id(drawn.entity), c_id(drawn.class_id), c_vec3(drawn.position),
                               c_quat(drawn.rotation), drawn.angle};
    });
    return {self.transforms.data(), self.transforms.size()};
}

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_client_config ambit_client_config_default() {
    const ClientConfig config;
    return {.size = sizeof(ambit_client_config),
            .teleport_speed = config.teleport_speed,
            .interpolation_delay_max = config.interpolation_delay_max.count(),
            .extrapolation_max = config.extrapolation_max.count(),
            .correction_time = config.correction_time.count(),
            .reconnect_time = config.reconnect_time.count(),
            .payload = {},
            .token = {},
            .keep_departed = config.keep_departed};
}

ambit_status ambit_client_create(const ambit_schema* schema, const ambit_client_config* config,
                                 ambit_client** client) {
    if (client == nullptr) return fail_null("the output");
    const auto create = [](const Schema& classes, const ClientConfig& settings,
                           ambit_client** out) {
        auto object = std::make_unique<ClientObject>();
        object->client = &object->loop.emplace(ClientLoop{Client(classes, settings)}).client;
        return hand_out(std::move(object), out);
    };
    return run(schema, create, config, client);
}

ambit_status ambit_client_destroy(ambit_client* client) {
    return destroy_handle(client, ClientObject::type);
}

ambit_status ambit_client_set_token(ambit_client* client, ambit_text token) {
    return run(client, &Client::set_token, token);
}

ambit_status ambit_client_get_info(ambit_client* client, ambit_client_info* info) {
    return give(info, client, describe_client);
}

// ---- The replica ----

ambit_status ambit_client_entities(ambit_client* client, ambit_ids* entities) {
    return give(entities, client, &Client::entities);
}

ambit_status ambit_client_contains(ambit_client* client, ambit_entity entity, bool* contains) {
    return give(contains, client, &Client::contains, entity);
}

ambit_status ambit_client_entity(ambit_client* client, ambit_entity entity,
                                 ambit_entity_info* info) {
    const auto describe = [](const Client& self, EntityId id) {
        return describe_entity(self, id, self.match());
    };
    return give(info, client, describe, entity);
}

ambit_status ambit_client_occupant(ambit_client* client, ambit_entity vehicle, uint32_t seat,
                                   ambit_entity* occupant) {
    return give(occupant, client, &Client::occupant, vehicle, seat);
}

ambit_status ambit_client_attach_handle(ambit_client* client, ambit_entity entity,
                                        uint64_t handle) {
    return run(client, &Client::attach_handle, entity, handle);
}

ambit_status ambit_client_handle(ambit_client* client, ambit_entity entity, uint64_t* handle) {
    const auto get = [](const Client& self, EntityId id) -> Result<Handle> {
        if (const auto found = self.handle(id)) return *found;
        return Error{Errc::unknown_id, "the entity has no handle"};
    };
    return give(handle, client, get, entity);
}

ambit_status ambit_client_tick_of(ambit_client* client, ambit_entity entity, uint64_t* tick) {
    const auto get = [](const Client& self, EntityId id) { return self.tick_of(id); };
    return give(tick, client, get, entity);
}

ambit_status ambit_client_tick_of_field(ambit_client* client, ambit_entity entity,
                                        ambit_field field, uint64_t* tick) {
    const auto get = [](const Client& self, EntityId id, FieldId of) {
        return self.tick_of(id, of);
    };
    return give(tick, client, get, entity, field);
}

ambit_status ambit_client_known_entities(ambit_client* client, ambit_ids* entities) {
    return give(entities, client, &Client::known_entities);
}

ambit_status ambit_client_class_of(ambit_client* client, ambit_entity entity,
                                   ambit_class* class_id) {
    return give(class_id, client, &Client::class_of, entity);
}

// ---- Fields ----

ambit_status ambit_client_get(ambit_client* client, ambit_entity entity, ambit_field field,
                              ambit_reading reading, ambit_value* value) {
    const auto get = [](const Client& self, EntityId id, FieldId of, Reading how) {
        return (self.*how.value)(id, of);
    };
    return give(value, client, get, entity, field, reading);
}

ambit_status ambit_client_set(ambit_client* client, ambit_entity entity, ambit_field field,
                              const ambit_value* value) {
    return run(client, &Client::set_value, entity, field, value);
}

ambit_status ambit_client_get_values(ambit_client* client, ambit_entity entity, ambit_field field,
                                     ambit_reading reading, ambit_values* values) {
    const auto get = [](const Client& self, EntityId id, FieldId of, Reading how) {
        return (self.*how.values)(id, of);
    };
    return give(values, client, get, entity, field, reading);
}

ambit_status ambit_client_set_values(ambit_client* client, ambit_entity entity, ambit_field field,
                                     ambit_values values) {
    return run(client, &Client::set_values, entity, field, values);
}

ambit_status ambit_client_read_column(ambit_client* client, ambit_ids entities, ambit_field field,
                                      ambit_reading reading, ambit_column column,
                                      ambit_status* results) {
    const auto read = [](const Client& self, ambit_ids ids, FieldId of, Reading how,
                         ambit_column into, ambit_status* statuses) {
        return read_column(self.schema(), ids, of, into, statuses,
                           [&](EntityId id) { return (self.*how.value)(id, of); });
    };
    return run(client, read, entities, field, reading, column, results);
}

ambit_status ambit_client_write_column(ambit_client* client, ambit_ids entities, ambit_field field,
                                       ambit_column column, ambit_status* results) {
    return run(client, write_column<Client>, entities, field, column, results);
}

ambit_status ambit_client_write(ambit_client* client, const ambit_write* writes, size_t count,
                                ambit_status* results) {
    return run(client, write_each<Client>, writes, count, results);
}

ambit_status ambit_client_transforms(ambit_client* client, ambit_transforms* transforms) {
    return give(transforms, client, list_transforms);
}

// ---- Collections ----

ambit_status ambit_client_items(ambit_client* client, ambit_entity entity, ambit_field field,
                                ambit_ids* items) {
    return give(items, client, &Client::items, entity, field);
}

ambit_status ambit_client_item(ambit_client* client, ambit_entity entity, ambit_field field,
                               ambit_item item, ambit_values* values) {
    return give(values, client, &Client::item_values, entity, field, item);
}

ambit_status ambit_client_add_item(ambit_client* client, ambit_entity entity, ambit_field field,
                                   ambit_values values, ambit_item* item) {
    return give(item, client, &Client::add_item_values, entity, field, values);
}

ambit_status ambit_client_set_item(ambit_client* client, ambit_entity entity, ambit_field field,
                                   ambit_item item, ambit_values values) {
    return run(client, &Client::set_item_values, entity, field, item, values);
}

ambit_status ambit_client_remove_item(ambit_client* client, ambit_entity entity, ambit_field field,
                                      ambit_item item) {
    return run(client, &Client::remove_item, entity, field, item);
}

// ---- Virtual entities ----

ambit_status ambit_client_virtual_entity(ambit_client* client, ambit_entity entity,
                                         ambit_virtual_info* info) {
    return give(info, client, &Client::virtual_entity, entity);
}

ambit_status ambit_client_virtual_entities(ambit_client* client, ambit_ids* entities) {
    return give(entities, client, &Client::virtual_entities);
}

ambit_status ambit_client_streamed_members(ambit_client* client, ambit_group group,
                                           ambit_ids* entities) {
    const auto list = [](const Client& self, GroupId id) {
        return id ? self.streamed_members(id) : self.streamed_virtual_entities();
    };
    return give(entities, client, list, group);
}

ambit_status ambit_client_group(ambit_client* client, ambit_group group, ambit_group_info* info) {
    return give(info, client, &Client::group, group);
}

ambit_status ambit_client_groups(ambit_client* client, ambit_ids* groups) {
    return give(groups, client, &Client::groups);
}

// ---- The loop ----

ambit_status ambit_client_receive(ambit_client* client, ambit_channel channel, ambit_bytes bytes,
                                  int64_t now) {
    const auto receive = [](ClientLoop& self, Channel by, Bytes received, Time time) {
        Status steady = self.clock.advance(time);
        if (steady) self.client.receive(by, received, time);
        return steady;
    };
    return run(client, receive, channel, bytes, now);
}

ambit_status ambit_client_update(ambit_client* client, int64_t now, ambit_outgoings* messages) {
    const auto update = [](ClientLoop& self, Time time) -> Result<std::span<const Outgoing>> {
        if (const Status steady = self.clock.advance(time); !steady) return steady.error();
        return self.client.update(time);
    };
    return give(messages, client, update, now);
}

ambit_status ambit_client_directions(ambit_client* client, ambit_directions* directions) {
    return give(directions, client, [](const Client& self) {
        const Directions* to = self.directions();
        if (to == nullptr) return ambit_directions{};
        return ambit_directions{c_text(to->host), c_text(to->pin), c_text(to->url), to->port};
    });
}

ambit_status ambit_client_disconnect(ambit_client* client, ambit_status status,
                                     ambit_text message) {
    const auto disconnect = [](ClientLoop& self, Errc code, const std::string& text) {
        self.client.disconnect({code, text});
    };
    return run(client, disconnect, status, message);
}

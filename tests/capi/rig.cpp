#include "capi/rig.hpp"

#include "ambit/schema_builder.hpp"

namespace ambit::test {

void ok(ambit_status status) {
    EXPECT_EQ(status, AMBIT_OK) << ambit_status_name(status) << ": " << ambit_error();
}

ambit_bytes packed(const std::vector<ambit_value>& tokens) {
    return got<ambit_bytes>(ambit_data_pack, ambit_values{tokens.data(), tokens.size()});
}

std::string shown(ambit_bytes data) {
    return data.size == 0 ? "absent" : str(got<ambit_text>(ambit_data_to_text, data));
}

ambit_schema* make_c_schema() {
    const FieldOptions owned{.authority = Authority::client_owned};
    SchemaBuilder builder;
    ReadyMadeModel player = builder.add_player();
    player.integer("mood", 0, 9, owned);
    player.collection("notes", codec::string("note", 16), 4, owned);
    player.add(codec::record("aim", codec::boolean("on"), codec::angle("at")), owned);
    builder.add_vehicle();
    builder.add_virtual_entity("marker");
    ClassBuilder crate = builder.add_class("crate");
    crate.position();
    crate.use_as_rotation(crate.angle("yaw"));
    crate.boolean("open");
    crate.integer("weight", -5, std::int64_t{1} << 40U);
    crate.enumeration("wood", {"oak", "pine"});
    crate.string("label", 200);
    crate.reference("finder");
    crate.integer("secret", 0, 99, {.condition = Condition::custom});
    crate.collection("loot", codec::record("", codec::string("name", 8), codec::integer("n", 0, 9)),
                     8);
    const std::vector<std::uint8_t> descriptor = builder.build()->descriptor();
    return got<ambit_schema*>(ambit_schema_from_descriptor,
                              ambit_bytes{descriptor.data(), descriptor.size()});
}

CRig::CRig(const ambit_server_config& config, ambit_schema* classes)
    : schema(classes), server(got<ambit_server*>(ambit_server_create, schema, &config)) {}

CRig::~CRig() {
    for (const Guest& guest : guests) ok(ambit_client_destroy(guest.client));
    ok(ambit_server_destroy(server));
    ok(ambit_schema_destroy(schema));
}

CRig::Guest CRig::join(const ambit_client_config* config) {
    guests.push_back(
        {got<ambit_client*>(ambit_client_create, schema, config),
         got<ambit_connection>(ambit_server_connect, server, AMBIT_DIALECT_STREAM, now)});
    step();
    guests.back().player =
        got<ambit_entity>(ambit_server_player_of, server, guests.back().connection);
    return guests.back();
}

void CRig::step(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        now += 33'334;
        for (const Guest& guest : guests) {
            for (const auto& sent :
                 listed(got<ambit_outgoings>(ambit_client_update, guest.client, now)))
                ok(ambit_server_receive(server, guest.connection, sent.channel, sent.bytes, now));
        }
        const auto output = got<ambit_output>(ambit_server_tick, server, now);
        for (const Guest& guest : guests) {
            for (const ambit_outgoing& sent : listed(output.messages)) {
                if (sent.connection != guest.connection) continue;
                ok(ambit_client_receive(guest.client, sent.channel, sent.bytes, now));
            }
            for (const auto& [connection, reason] :
                 std::span(output.closings, output.closing_count)) {
                if (connection != guest.connection) continue;
                ok(ambit_client_disconnect(guest.client, reason.status, reason.message));
            }
        }
    }
}

ambit_field CRig::field(const char* class_name, const char* name) const {
    return got<ambit_field>(ambit_schema_find_field, schema, text(class_name), text(name));
}

ambit_entity CRig::spawn(const char* class_name, float x) const {
    const auto class_id = got<ambit_class>(ambit_schema_find_class, schema, text(class_name));
    const auto entity = got<ambit_entity>(ambit_server_spawn, server, class_id, 0U);
    ok(ambit_server_teleport(server, entity, {x, 0, 0}));
    return entity;
}

void CRig::set(ambit_entity entity, ambit_field field, const ambit_value& value) const {
    ok(ambit_server_set(server, entity, field, &value));
}

std::vector<ambit_server_event> CRig::events(ambit_server_event_kind kind) const {
    return listed(got<ambit_server_events>(ambit_server_take_events, server, 1ULL << kind));
}

std::vector<ambit_client_event> CRig::events(const Guest& guest, ambit_client_event_kind kind) {
    return listed(got<ambit_client_events>(ambit_client_take_events, guest.client, 1ULL << kind));
}

}  // namespace ambit::test

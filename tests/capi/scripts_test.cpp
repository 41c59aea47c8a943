// Values, metadata, events, calls, hooks and saving, through C.
#include <array>
#include <thread>

#include "capi/rig.hpp"

namespace ambit::test {
namespace {

TEST(CData, TokensAndMessagePackAgree) {
    const std::vector<ambit_value> tokens{
        c_map(2),      c_string("a"), c_list(3), {AMBIT_NULL, {}}, {AMBIT_REAL, {.real = 0.1}},
        c_entity(258), c_string("b"), c_int(-7)};
    const auto bytes = listed(packed(tokens));
    const ambit_bytes data{bytes.data(), bytes.size()};
    EXPECT_EQ(shown(data), R"({"a": [null, 0.1, entity(258)], "b": -7})");
    EXPECT_EQ(listed(packed(listed(got<ambit_values>(ambit_data_unpack, data)))), bytes);
    EXPECT_THAT(listed(packed({c_entity(258)})),
                testing::ElementsAre(0xd7, 1, 0, 0, 0, 0, 0, 0, 1, 2));
}

TEST(CData, RefusesTokensThatAreNotOneValue) {
    const std::vector<std::vector<ambit_value>> cases{{},
                                                      {c_int(1), c_int(2)},
                                                      {c_list(2), c_int(1)},
                                                      {c_list(SIZE_MAX)},
                                                      {c_map(1), c_int(1), c_int(2)},
                                                      std::vector(100'000, c_list(1))};
    for (const auto& tokens : cases) {
        ambit_bytes data{};
        EXPECT_EQ(ambit_data_pack({tokens.data(), tokens.size()}, &data), AMBIT_MALFORMED);
    }
}

TEST(CScripts, MetadataArrivesWithItsOldValue) {
    CRig rig;
    const auto ann = rig.join();
    ok(ambit_server_set_meta(rig.server, 0, AMBIT_META_SYNCED, text("hour"), packed({c_int(9)})));
    ok(ambit_server_set_meta_map(rig.server, ann.player, AMBIT_META_LOCAL,
                                 packed({c_map(1), c_string("debt"), {AMBIT_NULL, {}}})));
    rig.step();
    EXPECT_EQ(
        shown(got<ambit_bytes>(ambit_client_meta, ann.client, 0U, AMBIT_META_LOCAL, text("debt"))),
        "null");
    EXPECT_EQ(
        str(got<ambit_texts>(ambit_client_meta_keys, ann.client, 0U, AMBIT_META_SYNCED).data[0]),
        "hour");

    EXPECT_TRUE(
        got<bool>(ambit_server_delete_meta, rig.server, 0U, AMBIT_META_SYNCED, text("hour")));
    rig.step();
    const ambit_client_event change = CRig::events(ann, AMBIT_CLIENT_EVENT_META_CHANGE).back();
    EXPECT_EQ(str(change.name), "hour");
    EXPECT_EQ(shown(change.value), "absent");
    EXPECT_EQ(shown(change.old_value), "9");
    EXPECT_EQ(ambit_server_set_meta(rig.server, UINT64_MAX, AMBIT_META_SYNCED, text("k"),
                                    packed({c_int(1)})),
              AMBIT_UNKNOWN_ENTITY)
        << "a number that is no id must not mean the global keys";
}

TEST(CScripts, EventsAndCallsGoBothWays) {
    CRig rig;
    const auto ann = rig.join();
    ok(ambit_client_emit(ann.client, text("wave"), packed({c_list(1), c_string("hi")}),
                         AMBIT_RELIABLE));
    ok(ambit_server_emit_to(rig.server, {&ann.player, 1}, text("ping"), {}, AMBIT_UNRELIABLE));
    rig.step();
    const ambit_server_event wave = rig.events(AMBIT_SERVER_EVENT_REMOTE_EVENT).at(0);
    EXPECT_EQ(wave.player, ann.player);
    EXPECT_EQ(shown(wave.args), R"(["hi"])");
    EXPECT_EQ(CRig::events(ann, AMBIT_CLIENT_EVENT_REMOTE_EVENT).at(0).delivery, AMBIT_UNRELIABLE);
    EXPECT_EQ(ambit_server_emit_all(rig.server, text("x"), packed({c_int(1)}), AMBIT_RELIABLE),
              AMBIT_WRONG_TYPE);

    const auto up = got<ambit_call>(ambit_client_call, ann.client, text("price"), ambit_bytes{}, 0);
    got<ambit_call>(ambit_server_call, rig.server, ann.player, text("sure?"), ambit_bytes{}, 0);
    rig.step();
    ok(ambit_server_answer(rig.server, rig.events(AMBIT_SERVER_EVENT_CALL).at(0).call,
                           packed({c_int(12)})));
    ok(ambit_client_reject(ann.client, CRig::events(ann, AMBIT_CLIENT_EVENT_CALL).at(0).call,
                           text("no")));
    rig.step();
    const ambit_client_event price = CRig::events(ann, AMBIT_CLIENT_EVENT_CALL_RESULT).at(0);
    EXPECT_EQ(price.call, up);
    EXPECT_EQ(price.error.status, AMBIT_OK);
    EXPECT_EQ(shown(price.value), "12");
    const ambit_reason refusal = rig.events(AMBIT_SERVER_EVENT_CALL_RESULT).at(0).reason;
    EXPECT_EQ(refusal.status, AMBIT_REJECTED);
    EXPECT_EQ(str(refusal.message), "no");
}

TEST(CScripts, AdmitsByPayloadAndKicksWithAReason) {
    ambit_server_config config = ambit_server_config_default();
    config.connection_queue = true;
    CRig rig(config);
    const std::array<std::uint8_t, 2> ticket{0, 7};
    ambit_client_config settings = ambit_client_config_default();
    settings.payload = {ticket.data(), ticket.size()};
    const auto ann = rig.join(&settings);
    const ambit_server_event request = rig.events(AMBIT_SERVER_EVENT_CONNECTION_REQUEST).at(0);
    EXPECT_THAT(listed(request.value), testing::ElementsAre(0xc4, 2, 0, 7));
    const auto player = got<ambit_entity>(ambit_server_accept, rig.server, request.connection);
    rig.step();
    EXPECT_EQ(got<ambit_client_info>(ambit_client_get_info, ann.client).player, player);
    EXPECT_EQ(got<ambit_connection>(ambit_server_connection_of, rig.server, player),
              ann.connection);
    EXPECT_GT(got<ambit_traffic>(ambit_server_traffic, rig.server, player).bytes_sent, 0U);

    ok(ambit_server_kick(rig.server, player, text("bedtime")));
    rig.step();
    const auto info = got<ambit_client_info>(ambit_client_get_info, ann.client);
    EXPECT_EQ(info.close_reason.status, AMBIT_KICKED);
    EXPECT_EQ(str(info.close_reason.message), "bedtime");
}

TEST(CHooks, AVetoMayChangeTheWorldButNotRunOrEndIt) {
    CRig rig;
    const auto ann = rig.join();
    const ambit_veto_hook no_gloom = [](void* user, ambit_entity, ambit_entity, ambit_field,
                                        ambit_values values) {
        auto& self = *static_cast<CRig*>(user);
        ambit_output output{};
        EXPECT_EQ(ambit_server_tick(self.server, self.now, &output), AMBIT_NOT_ALLOWED);
        EXPECT_EQ(ambit_server_destroy(self.server), AMBIT_NOT_ALLOWED);
        EXPECT_EQ(ambit_server_set_veto_hook(self.server, nullptr, nullptr), AMBIT_NOT_ALLOWED);
        self.spawn("crate");
        return values.data->as.integer > 2;
    };
    const ambit_field mood = rig.field("player", "mood");
    const auto after_trying = [&](std::int64_t wanted) {
        const ambit_value value = c_int(wanted);
        ok(ambit_client_set(ann.client, ann.player, mood, &value));
        rig.step();
        return got<ambit_value>(ambit_server_get, rig.server, ann.player, mood).as.integer;
    };
    ok(ambit_server_set_veto_hook(rig.server, no_gloom, &rig));
    EXPECT_EQ(after_trying(5), 5);
    EXPECT_EQ(after_trying(1), 5);
    EXPECT_EQ(rig.events(AMBIT_SERVER_EVENT_UPDATE_REFUSED).at(0).reason.status, AMBIT_VETOED);
    EXPECT_GE(got<std::size_t>(ambit_server_entity_count, rig.server), 3U);
    ok(ambit_server_set_veto_hook(rig.server, nullptr, nullptr));
    EXPECT_EQ(after_trying(2), 2);
}

TEST(CHooks, ALeavingPlayerCanBeSavedAndLoadedAgain) {
    struct Saver {
        ambit_server* server;
        std::vector<std::uint8_t> saved{};
    };
    CRig rig;
    const auto ann = rig.join();
    rig.set(ann.player, rig.field("player", "mood"), c_int(8));
    Saver saver{rig.server};
    const ambit_leave_hook save = [](void* user, ambit_entity player) {
        auto& self = *static_cast<Saver*>(user);
        EXPECT_EQ(ambit_server_set_dimension(self.server, player, 1), AMBIT_NOT_ALLOWED);
        self.saved =
            listed(got<ambit_bytes>(ambit_server_export_entity, self.server, player, nullptr));
    };
    ok(ambit_server_set_leave_hook(rig.server, save, &saver));
    ok(ambit_server_disconnect(rig.server, ann.connection, AMBIT_NETWORK, text("unplugged")));

    const auto again = rig.join();
    ok(ambit_server_import_entity(rig.server, again.player,
                                  {saver.saved.data(), saver.saved.size()}, nullptr));
    EXPECT_EQ(
        got<ambit_value>(ambit_server_get, rig.server, again.player, rig.field("player", "mood"))
            .as.integer,
        8);
}

TEST(CHooks, ReferencesAreSavedByTheGamesKeys) {
    const CRig rig;
    const ambit_field finder = rig.field("crate", "finder");
    const ambit_entity crate = rig.spawn("crate");
    ambit_entity heir = rig.spawn("vehicle");
    rig.set(crate, finder, c_entity(rig.spawn("vehicle")));
    ambit_saving_options options{
        &heir, [](void*, ambit_entity) { return packed({c_string("van")}); },
        [](void* user, ambit_bytes key) {
            return shown(key) == R"("van")" ? *static_cast<ambit_entity*>(user) : 0;
        },
        false};
    const auto saved = got<ambit_bytes>(ambit_server_export_entity, rig.server, crate, &options);
    const auto copy =
        got<ambit_entity>(ambit_server_spawn_imported, rig.server, saved, 0U, &options);
    EXPECT_EQ(got<ambit_value>(ambit_server_get, rig.server, copy, finder).as.entity, heir);

    options.key_of = [](void*, ambit_entity) { return ambit_bytes{}; };
    ambit_bytes data{};
    EXPECT_EQ(ambit_server_export_entity(rig.server, crate, &options, &data), AMBIT_MALFORMED);
}

TEST(CHooks, ATickCanRunOnTheGamesThreads) {
    CRig rig;
    int lent = 0;
    const ambit_executor two_threads = [](void* user, ambit_work work, void* job) {
        ++*static_cast<int*>(user);
        const std::jthread other(work, job, 1U);
        work(job, 0);
    };
    ok(ambit_server_set_executor(rig.server, 2, two_threads, &lent));
    for (int i = 0; i < 40; ++i) rig.join();
    EXPECT_GT(lent, 0);
    EXPECT_EQ(got<ambit_ids>(ambit_client_entities, rig.guests[0].client).size, 40U);
}

}  // namespace
}  // namespace ambit::test

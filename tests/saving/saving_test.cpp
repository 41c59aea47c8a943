#include "ambit/saving.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "ambit/schema_builder.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit {
namespace {

using testing::HasSubstr;

constexpr std::array<std::uint8_t, 2> badge{0, 0xff};

/// Every type of field.
struct Classes {
    SchemaBuilder builder;
    ReadyMadeModel player = builder.add_player();
    ReadyMade zone = builder.add_virtual_entity();
    ReadyMadeVehicle car = builder.add_vehicle("car");
    Field<bool> lit = car.boolean("lit");
    Field<std::int64_t> debt = car.integer("debt", INT64_MIN, 0);
    Field<std::int64_t> paint = car.enumeration("paint", {"white", "red"});
    Field<float> fuel = car.scalar("fuel", 0, 50, 1);
    Field<float> wheel = car.angle("wheel");
    Field<Bytes> crest = car.bytes("crest", 4);
    Field<std::string_view> story = car.string("story", 500);
    Field<EntityId> towing = car.reference("towing");
    Field<Record<std::string_view, std::int64_t>> radio = car.add(
        codec::record("radio", codec::string("station", 8), codec::integer("volume", 0, 11)));
    Field<Collection<Record<std::int64_t, EntityId>>> cargo = car.collection(
        "cargo", codec::record("", codec::integer("count", 1, 99), codec::reference("from")), 3);
    Field<Collection<std::string_view>> notes = car.collection("notes", codec::string("", 200), 2);
    Schema schema = builder.build().value();
};

Data object(const Data::Members& members) { return Data::object(members); }
Data list(const Data::List& items) { return Data::list(items); }
Data fields(const Data::Members& members) { return object({{"fields", object(members)}}); }
Data reference(const Data& key) { return object({{"$entity", key}}); }
Data keys(const std::string& kind, const Data::Members& members) {
    return object({{"meta", object({{kind, object(members)}})}});
}

Data nested(std::size_t depth, Data inner) {
    while (depth-- > 0) inner = list({inner});
    return inner;
}

std::string outcome(const Status& status) {
    return status ? "ok" : std::string(name_of(status.error().code)) + " " + status.error().message;
}

/// A run of a server, in which the game knows one car by the key "depot".
struct Game : Classes {
    test::Testbed bed{schema, {}};
    Server& server = bed.server;
    EntityId depot = server.spawn(car.id()).value();

    test::Peer& join() {
        test::Peer& peer = bed.connect(schema);
        EXPECT_TRUE(bed.step_until([&] { return bool(peer.client.player()); }, 10));
        return peer;
    }
    Data save(EntityId entity) const {
        const auto key_of = [&](EntityId id) { return id == depot ? Data("depot") : Data(); };
        return export_entity(server, entity, {key_of}).value();
    }
    ImportOptions by_key() const {
        return {[this](const Data& key) { return key == Data("depot") ? depot : EntityId{}; }};
    }
    Status load(EntityId entity, const Data& data) {
        return import_entity(server, entity, data, by_key());
    }

    EntityId furnished_car() {
        const EntityId it = server.spawn(car.id()).value();
        server.set_dimension(it, -4).check();
        server.set(it, car.pos, Vec3{1, 2.5F, -3}).check();
        server.set(it, car.rot, Quat{0, 0, 1, 0}).check();
        server.set(it, car.model, 0xffffffff).check();
        server.set(it, lit, true).check();
        server.set(it, debt, INT64_MIN + 1).check();
        server.set(it, paint, 1).check();
        server.set(it, fuel, 0.125).check();
        server.set(it, wheel, -7.5).check();
        server.set(it, crest, Bytes(badge)).check();
        server.set(it, story, "été").check();
        server.set(it, towing, depot).check();
        server.set(it, radio, {"jazz", 11}).check();
        server.add_item(it, cargo, {2, depot}).value();
        server.add_item(it, cargo, {7, {}}).value();
        server.add_item(it, notes, "oil").value();
        server.set_meta(it, Meta::plain, "row", 12).check();
        server.set_meta(it, Meta::synced, "home", list({depot})).check();
        server.set_meta(it, Meta::stream_synced, "plate", "AMB 1").check();
        return it;
    }
};

struct Saving : Game, testing::Test {};

TEST_F(Saving, ExportsEveryTypeByNameAndUnquantised) {
    EXPECT_EQ(save(furnished_car()).to_string(),
              R"({"class": "car", "dimension": -4, "fields": {"pos": [1.0, 2.5, -3.0], )"
              R"("rot": [0.0, 0.0, 1.0, 0.0], "model": 4294967295, "velocity": [0.0, 0.0, 0.0], )"
              R"("lit": true, "debt": -9223372036854775807, "paint": "red", "fuel": 0.125, )"
              R"("wheel": -7.5, "crest": bytes(00ff), "story": "été", )"
              R"("towing": {"$entity": "depot"}, "radio": {"station": "jazz", "volume": 11}, )"
              R"("cargo": [{"count": 2, "from": {"$entity": "depot"}}, )"
              R"({"count": 7, "from": null}], "notes": ["oil"]}, )"
              R"("meta": {"plain": {"row": 12}, "synced": {"home": [{"$entity": "depot"}]}, )"
              R"("streamSynced": {"plate": "AMB 1"}, "local": {}}})");
}

TEST_F(Saving, AnotherRunLoadsItWithItsOwnIds) {
    const Data saved = save(furnished_car());
    Game later;
    later.depot = later.server.spawn(car.id()).value();
    const MatchId match = later.server.create_match().value();
    const Data stored = Data::from_msgpack(saved.msgpack()).value();
    const EntityId loaded = spawn_imported(later.server, stored, match, later.by_key()).value();

    EXPECT_EQ(later.save(loaded).to_string(), saved.to_string());
    EXPECT_EQ(later.server.match_of(loaded).value(), match);
    EXPECT_NE(later.depot, depot);
    EXPECT_EQ(later.server.get(loaded, towing).value(), later.depot);
    EXPECT_EQ(later.server.meta(loaded, Meta::synced, "home").value(), list({later.depot}));
}

TEST_F(Saving, AReferenceWithNoKeyOrNoEntityIsNull) {
    const EntityId it = furnished_car();
    const Data saved = save(it), keyless = export_entity(server, it).value();
    EXPECT_EQ(keyless["fields"]["towing"], Data());
    EXPECT_EQ(keyless["meta"]["synced"]["home"], list({nullptr}));

    const EntityId copy = spawn_imported(server, saved).value();
    EXPECT_EQ(server.get(copy, towing).value(), EntityId{});
    EXPECT_EQ(server.meta(copy, Meta::synced, "home").value(), list({nullptr}));

    EXPECT_EQ(export_entity(server, it, {[](EntityId) { return Data("\xff"); }}).error().code,
              Errc::bad_text);
    server.destroy(depot).check();
    EXPECT_EQ(save(it), keyless);
    EXPECT_EQ(export_entity(server, depot).error().code, Errc::unknown_entity);
    EXPECT_EQ(load(depot, saved).error().code, Errc::unknown_entity);
}

TEST_F(Saving, MetadataThatLooksLikeAReferenceComesBackAsItWas) {
    const Data::Members values{
        {"$entity", "depot"},
        {"a", reference("depot")},
        {"b", object({{"$$entity", reference(depot)}})},
        {"c", object({{"$entity", "depot"}, {"more", list({reference(1), "$entity"})}})},
        {"d", object({{"x$entity", 1}})},
        {"deep", nested(data_depth_max, depot)}};
    const EntityId it = server.spawn(car.id()).value();
    server.set_meta(it, Meta::plain, values).check();
    const Data saved = save(it);
    EXPECT_EQ(saved["meta"]["plain"]["a"].to_string(), R"({"$$entity": "depot"})");

    const EntityId copy = spawn_imported(server, saved, {}, by_key()).value();
    for (const auto& [key, value] : values)
        EXPECT_EQ(server.meta(copy, Meta::plain, key).value(), value) << key;
}

TEST_F(Saving, APlayerGetsItsPlaceAndLocalKeysBack) {
    const EntityId first = join().player;
    server.teleport(first, {5000, 0, 0}).check();
    server.set_dimension(first, 3).check();
    server.set_meta(first, Meta::local, "gold", 50).check();

    test::Peer& second = join();
    load(second.player, save(first)).check();
    bed.step(5);
    EXPECT_EQ(second.client.get(second.player, player.pos).value(), (Vec3{5000, 0, 0}));
    EXPECT_EQ(second.client.meta(second.player, Meta::local, "gold").value(), Data(50));
    EXPECT_TRUE(server.is_streamed(second.player, first));
}

TEST_F(Saving, AVirtualEntityIsImportedIntoOneThatTheGameMade) {
    const GroupId group = server.create_group().value();
    const Data saved =
        save(server.create_virtual_entity(group, {1, 2, 3}, {.data = {{"gold", 5}}}).value());
    EXPECT_FALSE(spawn_imported(server, saved));
    const EntityId made = server.create_virtual_entity(group, {}).value();
    load(made, saved).check();
    EXPECT_EQ(save(made), saved);
}

TEST_F(Saving, WritesOnlyWhatTheDataHasAndReplacesCollectionsAndKindsWhole) {
    const EntityId it = furnished_car();
    load(it, fields({{"radio", object({{"volume", 2}})},
                     {"cargo", list({object({{"count", 9}}), object({}), object({})})}}))
        .check();
    server.set_meta(it, Meta::synced, "same", 1).check();
    while (server.next_event()) {
    }
    load(it, keys("synced", {{"same", 1}, {"new", 2}})).check();

    const Data now = save(it);
    EXPECT_EQ(now["fields"]["radio"].to_string(), R"({"station": "jazz", "volume": 2})");
    EXPECT_EQ(now["fields"]["cargo"].to_string(),
              R"([{"count": 9, "from": null}, {"count": 1, "from": null}, )"
              R"({"count": 1, "from": null}])");
    EXPECT_EQ(now["fields"]["notes"], list({"oil"}));
    EXPECT_EQ(now["dimension"], Data(-4));
    EXPECT_EQ(now["meta"]["synced"].to_string(), R"({"new": 2, "same": 1})");
    EXPECT_EQ(now["meta"]["plain"]["row"], Data(12));
    std::vector<std::string> changed;
    while (const auto event = server.next_event()) changed.push_back(event->name);
    EXPECT_THAT(changed, testing::UnorderedElementsAre("home", "new"));
}

TEST_F(Saving, NumbersMayHaveLostTheirKindInADatabase) {
    load(depot,
         object(
             {{"dimension", 2.0},
              {"fields",
               object({{"pos", list({1, 2, 0.1})}, {"fuel", 50}, {"model", 7.0}, {"paint", 1}})}}))
        .check();
    EXPECT_EQ(server.dimension(depot).value(), 2);
    EXPECT_EQ(server.get(depot, car.pos).value(), (Vec3{1, 2, 0.1F}));
    EXPECT_EQ(server.get(depot, fuel).value(), 50);
    EXPECT_EQ(server.get(depot, car.model).value(), 7);
    EXPECT_EQ(server.get(depot, paint).value(), 1);
}

TEST_F(Saving, LoadsAfterFieldsWereAddedReorderedAndRemoved) {
    SchemaBuilder next;
    ClassBuilder changed = next.add_class("car");
    changed.integer("doors", 2, 5);
    changed.collection(
        "cargo",
        codec::record("", codec::scalar("weight", 1, 9, 1), codec::quaternion("tilt"),
                      codec::string("label", 4), codec::integer("count", 0, 500)),
        8);
    changed.enumeration("paint", {"black", "green", "red"});
    changed.position();
    next.add_player();
    Server later = Server::create(next.build().value()).value();

    const Data saved = save(furnished_car());
    EXPECT_EQ(spawn_imported(later, saved).error().message, R"(class "car" has no field "rot")");
    EXPECT_EQ(later.entity_count(), 0U);
    const EntityId it = spawn_imported(later, saved, {}, {.skip_unknown_fields = true}).value();
    EXPECT_EQ(export_entity(later, it).value()["fields"].to_string(),
              R"({"doors": 2, "cargo": [)"
              R"({"weight": 1.0, "tilt": [0.0, 0.0, 0.0, 1.0], "label": "", "count": 2}, )"
              R"({"weight": 1.0, "tilt": [0.0, 0.0, 0.0, 1.0], "label": "", "count": 7}], )"
              R"("paint": "red", "pos": [1.0, 2.5, -3.0]})");
}

TEST_F(Saving, AChildKeepsItsParentUnlessTheDataMovesIt) {
    const EntityId trailer = server.spawn(car.id()).value();
    for (const Data& move : {fields({{"pos", list({9, 0, 0})}}), object({{"dimension", 1}})}) {
        server.attach(trailer, depot).check();
        load(trailer, object({{"dimension", 0}, {"fields", object({{"lit", true}})}})).check();
        EXPECT_EQ(server.parent(trailer).value(), depot);
        load(trailer, move).check();
        EXPECT_EQ(server.parent(trailer).value(), EntityId{});
    }
}

TEST_F(Saving, NoPlayerIsTakenIntoTheGlobalDimension) {
    const EntityId driver = join().player;
    server.set_into_vehicle(driver, depot, driver_seat).check();
    const Data global =
        object({{"fields", object({{"model", 5}})}, {"dimension", global_dimension}});
    for (const EntityId entity : {driver, depot}) {
        const Data before = save(entity);
        EXPECT_THAT(outcome(load(entity, global)), HasSubstr("not_allowed dimension: "));
        EXPECT_EQ(save(entity), before);
    }
    server.detach(driver).check();
    EXPECT_EQ(outcome(load(depot, global)), "ok");
}

/// Keys that take exactly `meta_bytes_max`, and `extra` more.
Data::Members brim_full(std::size_t extra) {
    constexpr std::size_t count = 8, key_and_header_bytes = 1 + 16 + 5;
    Data::Members members;
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t size = meta_bytes_max / count - key_and_header_bytes;
        members.emplace_back(std::to_string(index),
                             std::string(size + (index == 0 ? extra : 0), 'x'));
    }
    return members;
}

TEST_F(Saving, MetadataMayBeExactlyAsLargeAsTheServerTakes) {
    EXPECT_EQ(server.set_meta(depot, Meta::plain, brim_full(1)).error().code, Errc::full);
    EXPECT_THAT(outcome(load(depot, keys("plain", brim_full(1)))), HasSubstr("full meta.plain: "));
    server.set_meta(depot, Meta::plain, "old", 1).check();
    Data::Members members = brim_full(0);
    EXPECT_EQ(outcome(load(depot, keys("plain", members))), "ok");

    // One key grows before another shrinks.
    members[0].second = std::string(members[0].second.as_text()->size() + 1, 'y');
    members[1].second = 1;
    EXPECT_EQ(outcome(load(depot, keys("plain", members))), "ok");
}

TEST_F(Saving, AFailureNamesItsPlaceAndChangesNothing) {
    const Data item = object({{"count", 1}});
    const std::vector<std::pair<Data, std::string>> cases{
        {fields({{"horn", 1}}), R"(unknown_field class "car" has no field "horn")"},
        {fields({{"lit", 1}}), "wrong_type car.lit: the value must be true or false"},
        {fields({{"lit", true}, {"lit", true}}), R"(out_of_range fields: "lit" is there twice)"},
        {fields({{"model", 0.5}}), "wrong_type car.model: the value must be a whole number"},
        {fields({{"model", -1}}), "out_of_range car.model: -1 is outside"},
        {fields({{"paint", "blue"}}), R"(out_of_range car.paint: there is no enumerator "blue")"},
        {fields({{"fuel", std::nan("")}}), "out_of_range car.fuel: nan is not a finite number"},
        {fields({{"wheel", 1e300}}), "out_of_range car.wheel: inf is not a finite number"},
        {fields({{"pos", list({1, 2})}}), "wrong_type car.pos: the value must be a list of 3"},
        {fields({{"pos", list({1, 2, "3"})}}), "wrong_type car.pos: "},
        {fields({{"pos", list({1e6, 2, 3})}}), "out_of_range car.pos: "},
        {fields({{"rot", list({0, 0, 0, 0})}}), "out_of_range car.rot: "},
        {fields({{"crest", "text"}}), "wrong_type car.crest: the value must be bytes"},
        {fields({{"story", "\xff"}}), "bad_text car.story: "},
        {fields({{"story", std::string(501, 'x')}}), "out_of_range car.story: 501 bytes"},
        {fields({{"towing", "depot"}}), "wrong_type car.towing: "},
        {fields({{"radio", list({})}}), "wrong_type car.radio: the value must be an object"},
        {fields({{"radio", item}}), R"(unknown_field car.radio has no member "count")"},
        {fields({{"cargo", item}}), "wrong_type car.cargo: the value must be a list"},
        {fields({{"cargo", list({item, item, item, item})}}), "full car.cargo holds at most 3"},
        {fields({{"cargo", list({item, object({{"count", 100}})})}}),
         "out_of_range car.cargo[1].count: 100 is outside 1 to 99"},
        {keys("shared", {}), R"(unknown_field meta has no kind "shared")"},
        {keys("local", {{"k", 1}}), "not_allowed meta.local: "},
        {keys("synced", {{"", 1}}), R"(out_of_range meta.synced: metadata key "": )"},
        {keys("synced", {{std::string(1025, 'k'), 1}}), "out_of_range meta.synced: metadata key "},
        {keys("synced", {{"\xff", 1}}), R"(bad_text meta.synced: metadata key "?": )"},
        {keys("synced", {{"k", list({"\xff"})}}), R"(bad_text meta.synced: metadata key "k": )"},
        {keys("synced", {{"k", nested(33, 1)}}), R"(out_of_range meta.synced: metadata key "k": )"},
        {keys("synced", {{"k", nested(5000, reference(1))}}),
         "out_of_range meta.synced: metadata key "},
        {keys("synced", {{"k", std::string(meta_value_bytes_max, 'x')}}), "out_of_range meta."},
        {object({{"dimension", 1LL << 31U}}), "out_of_range dimension: "},
        {object({{"dimension", "1"}}), "wrong_type dimension: "},
        {object({{"feilds", 1}}), R"(unknown_field a saved entity has no key "feilds")"},
    };
    const EntityId it = furnished_car();
    const Data before = save(it);
    const std::size_t entities = server.entity_count();
    while (server.next_event()) {
    }
    for (const auto& [fault, said] : cases) {
        // All that is legal comes first, and would change the entity.
        Data::Members sections = save(depot).members();
        const auto faulty = fault.members().front();
        std::erase_if(sections, [&](const auto& each) { return each.first == faulty.first; });
        sections.push_back(faulty);
        EXPECT_THAT(outcome(load(it, object(sections))), testing::StartsWith(said));
        EXPECT_FALSE(spawn_imported(server, object(sections))) << said;
        EXPECT_EQ(save(it), before) << said;
    }
    EXPECT_EQ(server.entity_count(), entities);
    EXPECT_FALSE(server.next_event());
}

TEST_F(Saving, TheClassAndTheMatchMustFit) {
    EXPECT_EQ(outcome(load(depot, object({{"class", "player"}}))),
              R"(wrong_type class: the data is of "player", and the entity of "car")");
    EXPECT_EQ(load(depot, list({})).error().code, Errc::wrong_type);
    EXPECT_EQ(spawn_imported(server, fields({})).error().code, Errc::wrong_type);
    EXPECT_EQ(spawn_imported(server, object({{"class", "bus"}})).error().code, Errc::unknown_class);
    EXPECT_EQ(spawn_imported(server, save(depot), MatchId{9}).error().code, Errc::unknown_match);
}

TEST_F(Saving, TheGamesCallbacksMayChangeTheServer) {
    const EntityId it = furnished_car();
    const Data saved = save(it), saved_depot = save(depot);
    const auto load_on_demand = [&](const Data&) {
        return spawn_imported(server, saved_depot).value();
    };
    const EntityId copy = spawn_imported(server, saved, {}, {load_on_demand}).value();
    EXPECT_EQ(save(server.get(copy, towing).value()), saved_depot);

    const auto destroy_copy = [&](const Data&) {
        if (server.exists(copy)) server.destroy(copy).check();
        return depot;
    };
    EXPECT_EQ(import_entity(server, copy, saved, {destroy_copy}).error().code,
              Errc::unknown_entity);

    const auto destroy_it = [&](EntityId) {
        if (server.exists(it)) server.destroy(it).check();
        return Data("depot");
    };
    EXPECT_EQ(export_entity(server, it, {destroy_it}).value(), saved);
}

}  // namespace
}  // namespace ambit

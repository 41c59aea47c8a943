// One seed picks what the game and its guests do. The rig checks every bunch against a stock
// receiver, and at the end each guest must hold what the public encoder makes of the server's
// values.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "gateway/rig.hpp"
#include "support/random.hpp"
#include "wire/value_codecs.hpp"

namespace ambit::test {
namespace {

class Simulation : public Rig {
public:
    /// `noise_seed` picks writes to fields that the first guest never sees.
    Simulation(std::uint64_t seed, std::uint64_t noise_seed)
        : Rig({.streaming_distance = 50, .client_bytes_per_second = 30 * 150}),
          random_(seed),
          noise_(noise_seed) {
        for (int i = 0; i < 4; ++i) join();
        step(10);
        server.set_veto_hook([this](const ProposedChange&) { return random_.chance(0.9); });
    }

    void run(int ticks) {
        for (; ticks > 0; --ticks) {
            for (int i = 0; i < 6; ++i) change_a_crate();
            for (Guest& guest : guests) {
                if (random_.chance(0.3)) change_a_player(guest);
                // The last only watches, so that what it is sent affects nobody else.
                if (&guest != &guests.back() && random_.chance(0.5)) let_propose(guest);
                if (random_.chance(0.1)) {
                    server.set_link(guest.connection,
                                    {.reliable_bytes = random_.one_of<std::size_t>({0, 40, 999})});
                }
            }
            make_noise();
            step();
            const std::vector<Buffer>& frames = guests.front().frames;
            first_guests_frames.insert(first_guests_frames.end(), frames.begin(), frames.end());
        }
    }

    void expect_convergence() {
        for (const Guest& guest : guests) server.set_link(guest.connection, {});
        step(100);
        for (const Guest& guest : guests) {
            EXPECT_EQ(guest.bytes, 0U);
            const std::vector<EntityId> streamed = server.streamed_entities(guest.player).value();
            for (const EntityId entity : streamed) expect_equal(guest, entity);
        }
    }

    std::vector<Buffer> first_guests_frames;

private:
    struct Switches {
        bool autonomous = false;
        std::set<std::uint16_t> on;
    };

    std::int64_t small() { return random_.between(0, 50); }
    Vec3 somewhere() { return {random_.real(-70, 70), random_.real(-70, 70), 0}; }
    std::string_view word() { return random_.one_of({"", "a", "rope", "lantern"}); }
    Slot any_slot() { return {small(), word(), random_.pick(guests).player}; }

    template <class T>
    void edit_items(EntityId entity, Field<Collection<T>> field, const T& value) {
        const auto ids = server.items(entity, field).value();
        if (ids.empty() || (ids.size() < schema.info(field).max_items && random_.chance(0.5))) {
            server.add_item(entity, field, value).value();
        } else if (const ItemId id = random_.pick(ids); random_.chance(0.5)) {
            server.set_item(entity, field, id, value).check();
        } else {
            server.remove_item(entity, field, id).check();
        }
    }

    void change_a_crate() {
        if (crates_.size() < 8) crates_[spawn_crate(somewhere())] = {};
        auto& [box, switches] = random_.pick(crates_);
        const auto custom = random_.one_of<FieldId>({note, loot});
        switch (random_.below(12)) {
            case 0: return server.set(box, place, somewhere()).check();
            case 1: return server.set(box, turn, Quat{random_.real(-1, 1), 0.5, 0, 1}).check();
            case 2: return server.set(box, wide, random_.between(INT64_MIN, INT64_MAX)).check();
            case 3: return server.set(box, note, word()).check();
            case 4: return server.set(box, tag, any_slot()).check();
            case 5: {
                const auto field = random_.one_of({paint, shine, proxy, pilot});
                return server.set(box, field, small()).check();
            }
            case 6:
                // A long run of edits outruns the collection's log.
                for (int left = random_.one_of({1, 1, 2, 80}); left > 0; --left) {
                    edit_items(box, loot, small());
                }
                return;
            case 7:
                switches.autonomous = !switches.autonomous;
                return server.set_autonomous(box, switches.autonomous).check();
            case 8:
                if (switches.on.erase(custom.index) == 0) switches.on.insert(custom.index);
                return server.set_visible(box, custom, switches.on.contains(custom.index)).check();
            case 9: return server.set_net_owner(box, random_.pick(guests).player).check();
            case 10: return server.set_net_owner(box, {}).check();
            default:
                if (random_.chance(0.8)) return;
                server.destroy(box).check();
                crates_.erase(EntityId(box));
        }
    }

    void change_a_player(const Guest& guest) {
        switch (random_.below(5)) {
            case 0: return server.teleport(guest.player, somewhere()).check();
            case 1: return server.set(guest.player, motto, word()).check();
            case 2: return server.set(guest.player, gold, small()).check();
            case 3: return server.set(guest.player, name, word()).check();
            default: return edit_items(guest.player, bag, any_slot());
        }
    }

    CollectionDelta own_edit(const Guest& guest) {
        const auto& held = std::get<CollectionDelta>(guest.value(guest.id, bag)).added;
        const auto [count, label, maker] = any_slot();
        const Buffer value = slot(count, label, object_id(guest, maker));
        if (held.empty() || random_.chance(0.4)) {
            return {.added = {{{++last_index_, 1}, 1, value}}};
        }
        const bunch::Entry& entry = random_.pick(held);
        if (random_.chance(0.5)) return {.removed = {entry.id}};
        return {.changed = {{entry.id, entry.key + 1, value}}};
    }

    /// A guest believes what it proposes, whether or not it owns the object.
    void let_propose(Guest& guest) {
        const std::uint32_t box = id_of(guest, random_.pick(crates_).first);
        const bool to_crate = box != 0 && random_.chance(0.3);
        Bunch bunch{{to_crate ? box : guest.id}};
        const auto maybe = [&](FieldId field, Payload value) {
            if (random_.chance(0.4)) bunch.changes.push_back({field.index, std::move(value)});
        };
        if (to_crate) {
            maybe(paint, small());
        } else {
            maybe(pos, Vec3{static_cast<float>(small()), 0, 0});
            maybe(name, buffer_of(word()));
            maybe(motto, buffer_of(word()));
            maybe(target, std::int64_t{random_.pick(guests).id});
            maybe(bag, own_edit(guest));
        }
        apply_changes(bunch, guest.objects.at(bunch.header.object_id));
        send_bunch(guest, draft(guest, bunch.header.object_id, random_.chance(0.3), bunch.changes,
                                to_crate ? crate : player));
    }

    void make_noise() {
        const EntityId box = noise_.pick(crates_).first;
        server.set(box, trap, noise_.between(0, 50)).check();
        if (noise_.chance(0.5))
            server.set(guests.back().player, gold, noise_.between(0, 50)).check();
    }

    // ---- The oracle ----

    bool is_visible(const Guest& guest, EntityId entity, FieldId field) const {
        const bool owner = server.net_owner(entity).value() == guest.player;
        switch (schema.info(field).options.condition) {
            case Condition::owner_only: return owner;
            case Condition::skip_owner: return !owner;
            case Condition::simulated_only: return !owner || !crates_.at(entity).autonomous;
            case Condition::autonomous_only: return owner && crates_.at(entity).autonomous;
            case Condition::custom: return crates_.at(entity).on.contains(field.index);
            case Condition::never: return false;
            default: return true;
        }
    }

    std::uint32_t object_id(const Guest& guest, EntityId entity) const {
        if (!entity) return 0;
        const auto found = std::ranges::find(guests, entity, &Guest::player);
        return found != guests.end() ? found->id : id_of(guest, entity);
    }

    /// `Variant` is an item or a payload.
    template <class Variant>
    Variant spelled(const Guest& guest, const FieldInfo& info, Values values) const {
        const Value& value = values.front();
        switch (info.type) {
            case FieldType::record:
                return slot(std::get<std::int64_t>(value), std::get<std::string_view>(values[1]),
                            object_id(guest, std::get<EntityId>(values[2])));
            case FieldType::reference:
                return std::int64_t{object_id(guest, std::get<EntityId>(value))};
            case FieldType::angle:
                return std::int64_t{wire::encode_angle(std::get<float>(value), info.bits)};
            case FieldType::vector3: return std::get<Vec3>(value);
            case FieldType::quaternion: return std::get<Quat>(value);
            case FieldType::string: return buffer_of(std::get<std::string_view>(value));
            case FieldType::bytes:
                return Buffer(std::get<Bytes>(value).begin(), std::get<Bytes>(value).end());
            default: return std::get<std::int64_t>(value);
        }
    }

    /// Keys are not compared, since the server does not tell the game what they are.
    Payload expected(const Guest& guest, EntityId entity, FieldId field) const {
        const FieldInfo& info = schema.info(field);
        Bunch bunch{{1, true, 1, 0}, {{field.index, CollectionDelta{}}}};
        if (info.type != FieldType::collection) {
            bunch.changes[0].value =
                spelled<Payload>(guest, info, server.get_values(entity, field).value());
        } else {
            auto& added = std::get<CollectionDelta>(bunch.changes[0].value).added;
            const auto ids = server.items(entity, field).value();
            for (const ItemId id : std::set(ids.begin(), ids.end())) {
                const auto values = server.item_values(entity, field, id).value();
                added.push_back({id, 0, spelled<bunch::Item>(guest, info.members[0], values)});
            }
        }
        Buffer body;
        encode(guest.schemas[field.class_id.index], bunch, body).check();
        decode(guest.schemas[field.class_id.index], body, bunch).check();
        return bunch.changes[0].value;
    }

    void expect_equal(const Guest& guest, EntityId entity) const {
        const ClassId class_id = server.class_of(entity).value();
        Object held = guest.objects.at(object_id(guest, entity));
        for (const FieldEntry& declared : schema.field_table(class_id)) {
            const FieldId field{class_id, declared.field_id};
            SCOPED_TRACE(schema.info(field).name);
            const bool visible = is_visible(guest, entity, field);
            if (!visible && !held.contains(field.index)) continue;
            Payload& value = held.at(field.index);
            if (auto* lists = std::get_if<CollectionDelta>(&value)) {
                for (bunch::Entry& entry : lists->added) entry.key = 0;
            }
            const std::array<Payload, 3> resets{0, Buffer{}, CollectionDelta{}};
            EXPECT_TRUE(visible ? value == expected(guest, entity, field)
                                : std::ranges::count(resets, value) == 1);
        }
    }

    Random random_, noise_;
    std::map<EntityId, Switches> crates_;
    std::uint32_t last_index_ = 1000;
};

TEST(GatewaySimulation, EndsWithEveryGuestHoldingWhatItMaySee) {
    TrafficStats stats;
    for (std::uint64_t seed = 1; seed <= 12 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Simulation simulation(seed, seed);
        for (int round = 0; round < 5; ++round) {
            simulation.run(40);
            simulation.expect_convergence();
        }
        stats = simulation.server.stats();
    }
    EXPECT_GT(stats.updates_accepted, 50U);
    EXPECT_GT(stats.updates_refused, 50U);
    EXPECT_GT(stats.records_deferred, 50U);
}

TEST(GatewaySimulation, SendsTheSameBytesWhateverIsHidden) {
    Simulation one(1, 1), other(1, 2);
    one.run(300);
    other.run(300);
    EXPECT_GT(one.first_guests_frames.size(), 100U);
    EXPECT_TRUE(one.first_guests_frames == other.first_guests_frames);
}

}  // namespace
}  // namespace ambit::test

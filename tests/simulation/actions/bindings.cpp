// Peds are a game's own structs, which reach the server only through a `Binding` with its audit on.
// After each tick the entity equals the struct, and after each upload the struct equals the entity.
#include <algorithm>
#include <map>

#include "ambit/binding.hpp"
#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

constexpr std::size_t peds_most = 6;
constexpr std::size_t bag_items_max = 8;
constexpr std::size_t tags_max = 6;

struct Loot {
    int kind = 0;
    float wear = 0;
};

struct Ped {
    Replicated<Vec3> pos;
    Replicated<int> health;
    Replicated<int> stance;  ///< The owner's, like `motto` and `tags`.
    int ammo = 0;            ///< Marked by hand.
    float hunger = 0;
    std::string motto;
    Loot weapon;
    std::vector<Loot> bag;
    std::vector<int> tags;
};

template <class T>
Field<T> ped_field(const World& world, std::string_view name) {
    return world.plan.schema.field<T>("ped", name).value();
}

Binding<Ped> bind_peds(World& world) {
    using LootRecord = Record<std::int64_t, float>;
    const auto loot = as_record(&Loot::kind, &Loot::wear);
    return Binding<Ped>::create(world.testbed.server,
                                {{ped_field<Vec3>(world, "pos"), &Ped::pos},
                                 {ped_field<std::int64_t>(world, "health"), &Ped::health},
                                 {ped_field<std::int64_t>(world, "stance"), &Ped::stance},
                                 {ped_field<std::int64_t>(world, "ammo"), &Ped::ammo},
                                 {ped_field<float>(world, "hunger"), &Ped::hunger},
                                 {ped_field<std::string_view>(world, "motto"), &Ped::motto},
                                 {ped_field<LootRecord>(world, "weapon"), &Ped::weapon, loot},
                                 {ped_field<Collection<LootRecord>>(world, "bag"), &Ped::bag, loot},
                                 {ped_field<Collection<std::int64_t>>(world, "tags"), &Ped::tags}},
                                {.audit = true})
        .value();
}

/// Each field's value, or its items, in the order of the class.
std::vector<std::vector<StoredValues>> contents_of(const Ped& ped) {
    const auto number = [](int value) { return StoredValues{std::int64_t{value}}; };
    const auto record = [](Loot loot) { return StoredValues{std::int64_t{loot.kind}, loot.wear}; };
    std::vector<StoredValues> bag;
    std::vector<StoredValues> tags;
    std::ranges::transform(ped.bag, std::back_inserter(bag), record);
    std::ranges::transform(ped.tags, std::back_inserter(tags), number);
    return {{StoredValues{ped.pos.get()}},
            {number(ped.health)},
            {number(ped.stance)},
            {number(ped.ammo)},
            {StoredValues{ped.hunger}},
            {StoredValues{ped.motto}},
            {record(ped.weapon)},
            bag,
            tags};
}

void require_equal(const World& world, EntityId id, const Ped& ped, std::string_view moment) {
    FieldId field{world.model.entities.at(id).class_id};
    for (const std::vector<StoredValues>& expected : contents_of(ped)) {
        const Content content = read(world.testbed.server, id, field);
        std::vector<StoredValues> held;
        if (!content.parts.empty()) held.push_back(content.parts);
        for (const auto& [item, values] : content.items) held.push_back(values);
        if (!std::ranges::is_permutation(held, expected)) {
            violate("binding", world.plan.schema.info(field).name, "of", id, "is",
                    describe(content), "unlike its struct", moment);
        }
        ++field.index;
    }
}

/// The binding picks the items' ids, so the model learns its writes from the server.
void follow_writes(World& world, EntityId id) {
    const Entity& entity = world.model.entities.at(id);
    for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
        const Content held = read(world.testbed.server, id, {entity.class_id, rule.index});
        const Content before = entity.written[rule.index];
        if (held == before) continue;
        ++world.tally["writes through a binding"];
        if (!rule.is_collection) world.model.write(id, rule.index, held);
        for (const auto& [item, values] : before.items) {
            if (!held.items.contains(item)) world.model.edit(id, rule.index, {item});
        }
        for (const auto& [item, values] : held.items) {
            if (before.items.contains(item) && before.items.at(item) == values) continue;
            world.model.edit(id, rule.index, {item, values});
        }
    }
}

template <class Item>
void rummage(std::vector<Item>& items, std::size_t items_most, Item item, test::Random& random) {
    const auto place = items.begin() + random.between(0, std::ssize(items));
    if (place == items.end() || random.chance(0.3)) {
        if (items.size() < items_most) items.insert(place, item);
    } else if (random.chance(0.4)) {
        items.erase(place);
    } else if (random.chance(0.3)) {
        std::rotate(items.begin(), place, items.end());
    } else {
        *place = item;
    }
}

class Bindings final : public Feature {
public:
    void absorb(World& world) override {
        forget_destroyed(world);
        for (const auto& [id, ped] : peds_) require_equal(world, id, ped, "after the uploads");
    }

    void act(World& world) override {
        if (!binding_) binding_.emplace(bind_peds(world));
        forget_destroyed(world);
        if (peds_.size() < peds_most && world.random.chance(0.2)) spawn(world, *binding_);
        for (auto& [id, ped] : peds_) play(world, *binding_, id, ped);
    }

    void seal(World& world) override {
        for (const ServerEvent& event : world.testbed.events) {
            if (event.kind != ServerEvent::Kind::write_failed) continue;
            violate("binding", "failed to write to", event.entity, event.reason.message);
        }
        for (const auto& [id, ped] : peds_) {
            require_equal(world, id, ped, "after the tick");
            follow_writes(world, id);
        }
    }

private:
    void forget_destroyed(const World& world) {
        std::erase_if(peds_,
                      [&](const auto& ped) { return !world.model.entities.contains(ped.first); });
    }

    void spawn(World& world, Binding<Ped>& binding) {
        const EntityId id =
            world.spawn(world.plan.schema.find_class("ped").value(), world.any_match());
        world.model.entities.at(id).is_bound = true;
        Ped& ped = peds_[id];
        ped.pos = world.any_place();
        ped.bag = {{1, 0.5F}, {1, 0.5F}};
        require_success(binding.attach(world.testbed.server, id, ped));
        follow_writes(world, id);
    }

    static void play(World& world, Binding<Ped>& binding, EntityId id, Ped& ped) {
        test::Random& random = world.random;
        const auto up_to = [&](int most) { return static_cast<int>(random.between(0, most)); };
        if (random.chance(0.6)) ped.pos.modify([&](Vec3& at) { at.x += random.real(-1, 1); });
        if (random.chance(0.1)) ped.health = up_to(1000);
        if (random.chance(0.1)) {
            ped.ammo = up_to(200);
            require_success(binding.mark_dirty(id, ped_field<std::int64_t>(world, "ammo")));
        }
        if (random.chance(0.5)) ped.hunger = std::min(1.F, ped.hunger + 0.003F);
        if (random.chance(0.1)) ped.weapon.wear = random.real(0, 1);
        if (random.chance(0.3)) {
            rummage(ped.bag, bag_items_max, Loot{up_to(5), random.one_of({0.F, 0.33F})}, random);
        }
        if (random.chance(0.01)) ped.stance = (ped.stance + 1) % 10;
        if (random.chance(0.01)) ped.motto.assign(random.below(81), 'm');
        if (random.chance(0.02)) rummage(ped.tags, tags_max, up_to(3), random);
    }

    std::optional<Binding<Ped>> binding_;
    std::map<EntityId, Ped> peds_;
};

}  // namespace

std::unique_ptr<Feature> make_bindings() { return std::make_unique<Bindings>(); }

}  // namespace ambit::simulation

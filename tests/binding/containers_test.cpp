// Containers bound to collections.
#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <unordered_map>

#include "binding/bound_world.hpp"

namespace ambit::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;
using testing::UnorderedElementsAreArray;

struct Stack {
    std::string kind;
    int count = 0;
    int local_note = 0;
    bool operator==(const Stack&) const = default;
};

struct Hoarder {
    std::vector<int> numbers;
    std::vector<Stack> bag;
    std::unordered_map<std::string, int> skills;
    std::map<int, int> slots;
    Replicated<std::set<int>> perks;
};

using Named = Record<std::string_view, std::int64_t>;
using Numbers = Field<Collection<std::int64_t>>;

struct HoarderFields : PedClass {
    Codec<std::int64_t> number = codec::unsigned_integer("number", 20'000);
    Codec<Named> named = codec::record("", codec::string("name", 8), number);
    Numbers numbers = ped_class.collection("numbers", number, 10'000);
    Field<Collection<Named>> bag = ped_class.collection("bag", named, 3, client_owned);
    Field<Collection<Named>> skills = ped_class.collection("skills", named, 8, client_owned);
    Numbers slots = ped_class.collection("slots", number, 8);
    Numbers perks = ped_class.collection("perks", number, 8, {.push_based = true});
    Numbers picks = ped_class.collection("picks", number, 8, client_owned);
};

struct Containers : BoundWorld<HoarderFields> {
    Containers() { peds.attach(server, entity, ped).check(); }

    template <class T>
    std::map<ItemId, T> items(Field<Collection<T>> field) const {
        std::map<ItemId, T> all;
        for (const ItemId id : server.items(entity, field).value())
            all[id] = server.item(entity, field, id).value();
        return all;
    }

    template <class T>
    std::vector<T> values(Field<Collection<T>> field) const {
        std::vector<T> all;
        for (const auto& [id, value] : items(field)) all.push_back(value);
        return all;
    }

    ItemId id_of(Field<Collection<Named>> field, std::string_view name) const {
        for (const auto& [id, item] : items(field)) {
            if (std::get<0>(item) == name) return id;
        }
        ADD_FAILURE() << "no item " << name;
        return {};
    }

    /// What the next tick does to the items, as "+added ~changed -removed".
    std::string edits(Numbers field) {
        auto before = items(field);
        bed.step();
        int added = 0, changed = 0;
        for (const auto& [id, value] : items(field)) {
            const auto old = before.extract(id);
            added += old ? 0 : 1;
            changed += old && old.mapped() != value ? 1 : 0;
        }
        return "+" + std::to_string(added) + " ~" + std::to_string(changed) + " -" +
               std::to_string(before.size());
    }

    Hoarder ped;
    Binding<Hoarder> peds =
        Binding<Hoarder>::create(server,
                                 {{numbers, &Hoarder::numbers},
                                  {bag, &Hoarder::bag, as_record(&Stack::kind, &Stack::count)},
                                  {skills, &Hoarder::skills},
                                  {slots, &Hoarder::slots},
                                  {perks, &Hoarder::perks}})
            .value();
};

TEST_F(Containers, AVectorWritesOnlyRealEdits) {
    ped.numbers.resize(10'000);
    std::iota(ped.numbers.begin(), ped.numbers.end(), 0);
    EXPECT_EQ(edits(numbers), "+10000 ~0 -0");
    ped.numbers.erase(ped.numbers.begin());
    EXPECT_EQ(edits(numbers), "+0 ~0 -1");
    ped.numbers[5000] = 15'000;
    EXPECT_EQ(edits(numbers), "+0 ~1 -0");
    ped.numbers.insert(ped.numbers.begin() + 7, 3);
    EXPECT_EQ(edits(numbers), "+1 ~0 -0");
    std::ranges::reverse(ped.numbers);
    EXPECT_EQ(edits(numbers), "+0 ~0 -0");
}

TEST_F(Containers, AMapsItemsKeepTheirIdsByKey) {
    ped.slots = {{1, 10}, {2, 20}};
    EXPECT_EQ(edits(slots), "+2 ~0 -0");
    std::swap(ped.slots[1], ped.slots[2]);
    EXPECT_EQ(edits(slots), "+0 ~2 -0");
    ped.slots = {{0, 20}, {2, 10}};
    EXPECT_EQ(edits(slots), "+1 ~0 -1");

    ped.skills = {{"aim", 3}, {"run", 4}};
    bed.step();
    EXPECT_THAT(values(skills), UnorderedElementsAre(Named{"aim", 3}, Named{"run", 4}));
}

TEST_F(Containers, AReplicatedContainerIsWrittenWhenModified) {
    ped.perks.modify([](std::set<int>& set) { set.insert({4, 5}); });
    EXPECT_EQ(edits(perks), "+2 ~0 -0");
    const_cast<std::set<int>&>(ped.perks.get()).erase(4);
    EXPECT_DEATH(bed.step(), "field \"perks\" of entity .* without being marked");
}

TEST_F(Containers, AttachingReplacesWhatTheEntityHad) {
    peds.detach(entity);
    server.add_item(entity, numbers, 1).value();
    ped.numbers = {2};
    peds.attach(server, entity, ped).check();
    EXPECT_THAT(values(numbers), ElementsAre(2));
}

TEST_F(Containers, ARefusedItemIsReportedOnceAndAddedWhenItCanBe) {
    ped.bag = {{"a", 1}, {"b", -1}, {"c", 1}, {"d", 1}, {"e", 1}};
    EXPECT_THAT(failures(), ElementsAre(HasSubstr("bag"), HasSubstr("bag")));
    ped.bag.erase(ped.bag.begin());
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_THAT(values(bag), UnorderedElementsAre(Named{"c", 1}, Named{"d", 1}, Named{"e", 1}));
}

TEST_F(Containers, AnOwnersEditsAreCopiedBackIntoAVector) {
    ped.bag = {{"a", 1}, {"b", 2, 77}, {"c", 3}};
    bed.step(5);
    client.remove_item(entity, bag, id_of(bag, "a")).check();
    client.set_item(entity, bag, id_of(bag, "b"), {"b", 9}).check();
    const ItemId added = client.add_item(entity, bag, {"d", 4}).value();
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_THAT(ped.bag, ElementsAre(Stack{"b", 9, 77}, Stack{"c", 3}, Stack{"d", 4}));
    EXPECT_EQ(id_of(bag, "d"), added);
    EXPECT_EQ(items(bag).size(), 3U);
}

TEST_F(Containers, AnOwnersEditsAreCopiedBackIntoAMap) {
    ped.skills = {{"aim", 1}, {"run", 2}, {"swim", 3}};
    bed.step(5);
    client.remove_item(entity, skills, id_of(skills, "aim")).check();
    client.set_item(entity, skills, id_of(skills, "run"), {"jog", 5}).check();
    client.set_item(entity, skills, id_of(skills, "swim"), {"swim", 6}).check();
    bed.step(5);
    EXPECT_THAT(ped.skills, UnorderedElementsAre(Pair("jog", 5), Pair("swim", 6)));

    client.add_item(entity, skills, {"jog", 8}).value();
    EXPECT_THAT(failures(), IsEmpty());
    EXPECT_THAT(ped.skills, UnorderedElementsAre(Pair("jog", 8), Pair("swim", 6)));
    EXPECT_THAT(values(skills), UnorderedElementsAre(Named{"jog", 8}, Named{"swim", 6}));
}

TEST_F(Containers, EditsFromBothSidesAlwaysLeaveTheEntityEqualToTheContainers) {
    std::mt19937 random(1);
    const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
    for (int round = 0; round < 600; ++round) {
        const std::string name(1, static_cast<char>('a' + below(4)));
        for (const auto field : {bag, skills}) {
            const auto seen = client.items(entity, field).value();
            const ItemId id = seen.empty() ? ItemId{} : seen[below(seen.size())];
            // Any of these may be refused, for a full collection or a stale id.
            switch (below(4)) {
                case 0: std::ignore = client.add_item(entity, field, {name, below(3)}); break;
                case 1: std::ignore = client.set_item(entity, field, id, {name, below(3)}); break;
                case 2: std::ignore = client.remove_item(entity, field, id); break;
                default: break;
            }
        }
        bed.run_clients();
        switch (below(12)) {
            case 0: ped.skills[name] = below(3); break;
            case 1: ped.skills.erase(name); break;
            case 2: ped.bag.resize(below(3), {name, 1}); break;
            case 3: std::ranges::shuffle(ped.bag, random); break;
            default: break;
        }
        bed.feed_server();
        ped.bag.resize(std::min<std::size_t>(ped.bag.size(), 3));
        bed.tick_server();

        std::vector<Named> stacks;
        stacks.reserve(ped.bag.size());
        for (const Stack& stack : ped.bag) stacks.emplace_back(stack.kind, stack.count);
        ASSERT_THAT(values(bag), UnorderedElementsAreArray(stacks)) << round;
        ASSERT_THAT(values(skills), UnorderedElementsAreArray(
                                        std::vector<Named>(ped.skills.begin(), ped.skills.end())))
            << round;
    }
    EXPECT_GT(server.stats().updates_accepted, 50U);
}

TEST_F(Containers, OneThatCannotTakeAnOwnersEditsIsRefused) {
    EXPECT_THAT(Binding<Hoarder>::create(server, {{picks, &Hoarder::perks}}).error().message,
                HasSubstr("a sequence that can grow, or a map"));
    EXPECT_THAT(Binding<Hoarder>::create(server, {{picks, &Hoarder::slots}}).error().message,
                HasSubstr("the map's key must be the first member"));
}

}  // namespace
}  // namespace ambit::test

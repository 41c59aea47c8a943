#include "inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "random.hpp"

namespace ambit::bench {
namespace {

constexpr std::uint32_t own_numbers = 32, public_numbers = 22;
constexpr std::uint32_t cells_max = 128;
constexpr std::uint64_t changes_per_item = 4;
constexpr std::size_t letter_count = 1024;

std::uint64_t draw(std::uint32_t body, std::uint32_t cell, std::uint64_t version) {
    return static_cast<std::uint64_t>(
        Random(version << 40U ^ std::uint64_t{cell} << 32U ^ body).unit() * 0x1p52);
}

}  // namespace

Inventory::Inventory(ClassBuilder& actor, std::uint32_t players) : players_(players) {
    const auto options = [](bool own) {
        return FieldOptions{.condition = own ? Condition::owner_only : Condition::none};
    };
    for (std::uint32_t i = 0; i < own_numbers + public_numbers; ++i) {
        const bool own = i < own_numbers;
        const std::uint32_t largest = i % 2 == 0 ? 100 : 100'000;
        cells_.push_back({actor.unsigned_integer(fmt::format("stat_{}", i), largest, options(own)),
                          FieldType::integer, own, largest, own ? 60U : 600U});
    }
    cells_.push_back({actor.string("title", 24), FieldType::string, false, 24, 900});
    cells_.push_back(
        {actor.string("journal", 200, options(true)), FieldType::string, true, 200, 300});
    const auto item =
        codec::record("item", codec::unsigned_integer("kind", 1'000'000),
                      codec::unsigned_integer("count", 99), codec::scalar("wear", 0, 1, 4));
    for (const bool own : {false, true}) {
        const std::uint32_t size = own ? 40 : 8;
        const FieldId field = actor.collection(own ? "bag" : "equipment", item, size, options(own));
        cells_.insert(cells_.end(), size, {field, FieldType::collection, own, size, 300});
    }
    for (std::uint32_t i = 0; i < letter_count; ++i)
        letters_ += static_cast<char>('a' + draw(i, 0, 0) % 26);
}

std::uint64_t Inventory::version(std::uint32_t body, std::uint32_t cell, Tick tick) const {
    const bool moves = body < players_ || (body - players_) % 4 == 0;
    const std::uint32_t period = cells_[cell].period_ticks;
    return 1 + ((moves ? tick : 0) + draw(body, cell, 0) % (period * changes_per_item)) / period;
}

std::int64_t Inventory::number(std::uint32_t body, std::uint32_t cell, Tick tick) const {
    return static_cast<std::int64_t>(draw(body, cell, version(body, cell, tick)) %
                                     (cells_[cell].size + 1));
}

std::string_view Inventory::text(std::uint32_t body, std::uint32_t cell, Tick tick) const {
    const std::size_t length = cells_[cell].size;
    return std::string_view(letters_).substr(
        draw(body, cell, version(body, cell, tick)) % (letter_count - length), length);
}

Inventory::Item Inventory::item(std::uint32_t body, std::uint32_t cell, Tick tick) const {
    const std::uint64_t now = version(body, cell, tick);
    const std::uint64_t kind = draw(body, cell, now / changes_per_item) % 1000 * cells_max + cell;
    return {kind, draw(body, cell, now) % 100, static_cast<float>(now % changes_per_item) / 4};
}

bool Inventory::matches(const Client& client, EntityId entity, std::uint32_t body) const {
    for (std::uint32_t cell = 0; cell < cells_.size(); ++cell) {
        if (!holds(client, entity, body, cell)) return false;
    }
    return true;
}

bool Inventory::holds(const Client& client, EntityId entity, std::uint32_t body,
                      std::uint32_t cell) const {
    const Cell& what = cells_[cell];
    const bool shown = !what.owner_only || entity == client.player();
    const Tick tick = client.tick_of(entity, what.field).value();
    if (what.type == FieldType::integer) {
        return client.confirmed(entity, Field<std::int64_t>{what.field}).value() ==
               (shown ? number(body, cell, tick) : 0);
    }
    if (what.type == FieldType::string) {
        return client.confirmed(entity, Field<std::string_view>{what.field}).value() ==
               (shown ? text(body, cell, tick) : "");
    }
    const auto ids = client.items(entity, what.field).value();
    if (!shown) return ids.empty();
    const Item wanted = item(body, cell, tick);
    return ids.size() == what.size && std::ranges::any_of(ids, [&](ItemId id) {
               return client.item(entity, Field<Collection<Item>>{what.field}, id).value() ==
                      wanted;
           });
}

InventoryWriter::InventoryWriter(const Inventory& inventory, std::size_t bodies)
    : inventory_(&inventory), ids_(bodies * inventory.cells().size()) {
    writes_.reserve(ids_.size() / 8);
}

InventoryWriter::Write InventoryWriter::plan(std::uint32_t body, std::uint32_t cell,
                                             EntityId entity) {
    const Inventory& inventory = *inventory_;
    const Inventory::Cell& what = inventory.cells()[cell];
    return {entity,
            &what,
            &ids_[body * inventory.cells().size() + cell],
            inventory.version(body, cell, tick_) % changes_per_item == 0,
            what.type == FieldType::string ? Value(inventory.text(body, cell, tick_))
                                           : Value(inventory.number(body, cell, tick_)),
            inventory.item(body, cell, tick_)};
}

void InventoryWriter::prepare(Tick tick, std::span<const EntityId> entities) {
    tick_ = tick;
    writes_.clear();
    for (std::uint32_t body = 0; body < entities.size(); ++body) {
        for (std::uint32_t cell = 0; entities[body] && cell < inventory_->cells().size(); ++cell) {
            if (inventory_->version(body, cell, tick) == inventory_->version(body, cell, tick - 1))
                continue;
            writes_.push_back(plan(body, cell, entities[body]));
        }
    }
}

void InventoryWriter::make(Server& server, const Write& write) {
    if (write.cell->type != FieldType::collection) {
        return server.set_value(write.entity, write.cell->field, write.value).check();
    }
    const Field<Collection<Inventory::Item>> field{write.cell->field};
    const bool held = *write.id != ItemId{};
    if (held && !write.replaces)
        return server.set_item(write.entity, field, *write.id, write.item).check();
    if (held) server.remove_item(write.entity, field, *write.id).check();
    *write.id = server.add_item(write.entity, field, write.item).value();
}

void InventoryWriter::write_changes(Server& server) {
    for (const Write& write : writes_) make(server, write);
}

void InventoryWriter::write_everything(Server& server, std::uint32_t body, EntityId entity) {
    for (std::uint32_t cell = 0; cell < inventory_->cells().size(); ++cell)
        make(server, plan(body, cell, entity));
}

}  // namespace ambit::bench

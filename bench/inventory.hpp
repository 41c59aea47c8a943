// The 58 fields that the inventory scenario adds to the actor: numbers, strings and collections,
// half of them for the owner alone. Each value is a function of the body and the tick, so that the
// truth needs no history. Only bodies that move change, which leaves the count of updates as it is.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "ambit/client.hpp"
#include "ambit/schema_builder.hpp"
#include "ambit/server.hpp"

namespace ambit::bench {

class Inventory {
public:
    using Item = Record<std::int64_t, std::int64_t, float>;

    /// A number, a string or one item: something that changes by itself.
    struct Cell {
        FieldId field;
        FieldType type = FieldType::integer;
        bool owner_only = false;
        /// The largest number, the string's length, or the collection's size.
        std::uint32_t size = 0;
        std::uint32_t period_ticks = 0;
    };

    Inventory(ClassBuilder& actor, std::uint32_t players);

    std::span<const Cell> cells() const { return cells_; }
    /// Rises by one with each change of the cell.
    std::uint64_t version(std::uint32_t body, std::uint32_t cell, Tick tick) const;
    std::int64_t number(std::uint32_t body, std::uint32_t cell, Tick tick) const;
    std::string_view text(std::uint32_t body, std::uint32_t cell, Tick tick) const;
    Item item(std::uint32_t body, std::uint32_t cell, Tick tick) const;

    /// Whether the client has each field as it was at that field's tick, or hidden where it should
    /// be.
    bool matches(const Client& client, EntityId entity, std::uint32_t body) const;

private:
    bool holds(const Client& client, EntityId entity, std::uint32_t body, std::uint32_t cell) const;

    std::uint32_t players_;
    std::vector<Cell> cells_;
    std::string letters_;
};

/// Makes the inventory's changes through the public API. It takes all its memory when it is made.
class InventoryWriter {
public:
    InventoryWriter(const Inventory& inventory, std::size_t bodies);

    /// Works out the tick's changes. This is not the server's work.
    void prepare(Tick tick, std::span<const EntityId> entities);
    void write_changes(Server& server);
    void write_everything(Server& server, std::uint32_t body, EntityId entity);

private:
    struct Write {
        EntityId entity;
        const Inventory::Cell* cell;
        ItemId* id;
        /// Every fourth change of an item replaces it.
        bool replaces;
        Value value;
        Inventory::Item item;
    };

    Write plan(std::uint32_t body, std::uint32_t cell, EntityId entity);
    static void make(Server& server, const Write& write);

    const Inventory* inventory_;
    Tick tick_ = 0;
    std::vector<ItemId> ids_;
    std::vector<Write> writes_;
};

}  // namespace ambit::bench

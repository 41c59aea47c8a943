#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ambit/change_tracker.hpp"

namespace ambit::binding {

/// One object's container, and the collection that follows it.
struct BoundContainer {
    const BoundMember& member;
    EntityId entity;
    void* address;
    /// Scratch that all containers share, so that one that is unchanged allocates nothing.
    std::vector<Container::Element>& elements;
};

/// A container's elements as they were last written, each with its item's id.
class CollectionShadow {
public:
    /// Writes the adds, changes and removes that make the collection equal the container, and says
    /// whether there were any. The order of the elements does not matter.
    bool write_changes(Server& server, const BoundContainer& container,
                       std::vector<Error>& refusals);

    /// Applies a client's adds, changes and removes to the container. An element that the game has
    /// changed since the last tick is left alone, and so wins at the next.
    void copy_back(const Server& server, const BoundContainer& container,
                   std::span<const ItemId> items);

private:
    struct Entry {
        std::string image{};
        std::optional<ItemId> id{};  ///< None if the server refused to add it.
        bool awaits_room = false;    ///< It was refused only because the collection was full.
    };
    class Pairing;

    static void write_entry(Server& server, const BoundContainer& container,
                            Container::Element element, Entry& entry, std::vector<Error>& refusals);

    /// In the container's order as of the last comparison.
    std::vector<Entry> entries_;
    bool client_made_room_ = false;
};

}  // namespace ambit::binding

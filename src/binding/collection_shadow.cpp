#include "binding/collection_shadow.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "binding/item_image.hpp"

namespace ambit::binding {
namespace {

using Element = Container::Element;

const std::vector<Element>& list_elements(const BoundContainer& container) {
    container.elements.clear();
    container.member.container->list(container.address, container.elements);
    return container.elements;
}

/// A map's key, if it is among the values, is not written: it is where the item is filed.
void write_item(const BoundMember& member, void* item, Values values) {
    const Value* value = values.last(member.leaves.size()).data();
    for (const Leaf& leaf : member.leaves)
        leaf.write(static_cast<char*>(item) + leaf.offset, *value++);
}

/// Takes the first of the places that are filed under `key`.
template <class Places>
std::optional<std::size_t> take_place(Places& places, std::string_view key) {
    const auto found = places.lower_bound(key);
    if (found == places.end() || found->first != key) return std::nullopt;
    const std::size_t place = found->second;
    places.erase(found);
    return place;
}

}  // namespace

/// Finds the entry, if any, that each element was before.
class CollectionShadow::Pairing {
public:
    struct Source {
        std::optional<std::size_t> entry{};
        bool changed = true;
    };

    Pairing(const BoundMember& member, std::span<const Entry> entries,
            std::span<const Element> elements)
        : member_(member),
          entries_(entries),
          elements_(elements),
          sources_(elements.size()),
          taken_(entries.size()) {
        pair_by_place();
        pair_by_identity();
        if (!member.container->key) pair_the_rest();
    }

    const Source& source(std::size_t element) const { return sources_[element]; }
    bool is_gone(std::size_t entry) const { return !taken_[entry]; }

private:
    void pair(std::size_t element, std::size_t entry, bool changed) {
        sources_[element] = {entry, changed};
        taken_[entry] = true;
    }

    /// Most elements have kept their distance from one end or the other.
    void pair_by_place() {
        const auto pair_if_same = [&](std::size_t element, std::size_t entry) {
            if (!sources_[element].entry && !taken_[entry] &&
                has_image(member_, elements_[element], entries_[entry].image))
                pair(element, entry, false);
        };
        const std::size_t common = std::min(entries_.size(), elements_.size());
        for (std::size_t place = 0; place < common; ++place) pair_if_same(place, place);
        for (std::size_t back = 1; back <= common; ++back)
            pair_if_same(elements_.size() - back, entries_.size() - back);
    }

    void pair_by_identity() {
        std::multimap<std::string_view, std::size_t> unpaired;
        for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
            if (!taken_[entry])
                unpaired.emplace(identity_in(member_, entries_[entry].image), entry);
        }
        for (std::size_t element = 0; element < elements_.size() && !unpaired.empty(); ++element) {
            if (sources_[element].entry) continue;
            const std::string image = image_of(member_, elements_[element]);
            if (const auto entry = take_place(unpaired, identity_in(member_, image)))
                pair(element, *entry, image != entries_[*entry].image);
        }
    }

    /// Without keys, a value that went and another that came are one change.
    void pair_the_rest() {
        std::size_t entry = 0;
        for (std::size_t element = 0; element < elements_.size(); ++element) {
            if (sources_[element].entry) continue;
            while (entry < entries_.size() && taken_[entry]) ++entry;
            if (entry == entries_.size()) return;
            pair(element, entry, true);
        }
    }

    const BoundMember& member_;
    std::span<const Entry> entries_;
    std::span<const Element> elements_;
    std::vector<Source> sources_;
    std::vector<bool> taken_;
};

void CollectionShadow::write_entry(Server& server, const BoundContainer& container, Element element,
                                   Entry& entry, std::vector<Error>& refusals) {
    const BoundMember& member = container.member;
    std::array<Value, members_max> parts;
    std::size_t count = 0;
    if (member.container->key_travels) parts[count++] = member.container->key->read(element.key);
    for (const Leaf& leaf : member.leaves)
        parts[count++] = leaf.read(static_cast<const char*>(element.item) + leaf.offset);
    const Values values(parts.data(), count);

    if (entry.id) {
        const Status set =
            server.set_item_values(container.entity, member.field, *entry.id, values);
        if (!set) refusals.push_back(set.error());
        return;
    }
    const Result<ItemId> added = server.add_item_values(container.entity, member.field, values);
    const bool full = !added && added.error().code == Errc::full;
    if (added) {
        entry.id = *added;
    } else if (!full || !entry.awaits_room) {
        refusals.push_back(added.error());
    }
    entry.awaits_room = full;
}

bool CollectionShadow::write_changes(Server& server, const BoundContainer& container,
                                     std::vector<Error>& refusals) {
    const BoundMember& member = container.member;
    const std::vector<Element>& elements = list_elements(container);
    const auto unchanged = [&](Element element, const Entry& entry) {
        return has_image(member, element, entry.image);
    };
    if (!client_made_room_ && std::ranges::equal(elements, entries_, unchanged)) return false;

    const Pairing pairing(member, entries_, elements);
    bool changed = false;
    bool has_room = std::exchange(client_made_room_, false);
    // Removes go first, to make room for the adds.
    for (std::size_t place = 0; place < entries_.size(); ++place) {
        if (!pairing.is_gone(place)) continue;
        changed = true;
        if (const auto id = entries_[place].id) {
            const Status removed = server.remove_item(container.entity, member.field, *id);
            if (!removed) refusals.push_back(removed.error());
            has_room = true;
        }
    }
    std::vector<Entry> next(elements.size());
    for (std::size_t place = 0; place < elements.size(); ++place) {
        const Pairing::Source& source = pairing.source(place);
        Entry& entry = next[place];
        if (source.entry) entry = std::move(entries_[*source.entry]);
        if (source.changed) entry.image = image_of(member, elements[place]);
        if (source.changed || (entry.awaits_room && has_room))
            write_entry(server, container, elements[place], entry, refusals);
        changed |= source.changed;
    }
    entries_ = std::move(next);
    return changed;
}

void CollectionShadow::copy_back(const Server& server, const BoundContainer& container,
                                 std::span<const ItemId> items) {
    const BoundMember& member = container.member;
    const std::vector<Element>& elements = list_elements(container);
    std::map<ItemId, std::optional<std::size_t>> entry_of;
    for (const ItemId id : items) entry_of[id];
    for (std::size_t place = 0; place < entries_.size(); ++place) {
        const auto found = entries_[place].id ? entry_of.find(*entries_[place].id) : entry_of.end();
        if (found != entry_of.end()) found->second = place;
    }
    const Pairing pairing(member, entries_, elements);
    std::vector<std::optional<std::size_t>> untouched_element(entries_.size());
    for (std::size_t place = 0; place < elements.size(); ++place) {
        if (const auto& source = pairing.source(place); !source.changed)
            untouched_element[*source.entry] = place;
    }

    std::vector<bool> doomed(elements.size());
    std::vector<std::vector<Value>> to_add;
    for (const auto& [id, place] : entry_of) {
        const auto values = server.item_values(container.entity, member.field, id);
        // No item's image is empty, so that stands for one that has been removed.
        std::string image = values ? image_of(member, *values) : std::string();
        if (!place) {
            if (!values) continue;
            to_add.push_back(*values);
            entries_.push_back({std::move(image), id});
            continue;
        }
        Entry& entry = entries_[*place];
        if (const auto element = untouched_element[*place]) {
            const bool stays =
                values && (!member.container->key ||
                           identity_in(member, image) == identity_in(member, entry.image));
            if (stays) write_item(member, elements[*element].item, *values);
            if (!stays && values) to_add.push_back(*values);
            doomed[*element] = !stays;
        }
        entry.image = std::move(image);
    }
    client_made_room_ |=
        std::erase_if(entries_, [](const Entry& entry) { return entry.image.empty(); }) > 0;
    member.container->erase(container.address, doomed);
    for (const std::vector<Value>& values : to_add)
        write_item(member, member.container->add(container.address, values.front()), values);
}

}  // namespace ambit::binding

#include "bunch/collection_payload.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace ambit::bunch {
namespace {

std::size_t entry_count(const CollectionDelta& delta) {
    return delta.removed.size() + delta.added.size() + delta.changed.size();
}

bool names_an_item_twice(const CollectionDelta& delta) {
    const std::size_t count = entry_count(delta);
    if (count < 2) return false;
    std::array<ItemId, 32> few;
    std::vector<ItemId> many(count > few.size() ? count : 0);
    const std::span<ItemId> ids = many.empty() ? std::span(few).first(count) : std::span(many);
    auto next = std::ranges::copy(delta.removed, ids.begin()).out;
    for (const Entry& entry : delta.added) *next++ = entry.id;
    for (const Entry& entry : delta.changed) *next++ = entry.id;
    return has_duplicate(ids);
}

}  // namespace

bool has_duplicate(std::span<ItemId> ids) {
    std::ranges::sort(ids);
    return std::adjacent_find(ids.begin(), ids.end()) != ids.end();
}

Fault check_collection(const FieldCoder& coder, const CollectionDelta& delta) {
    const std::size_t longest =
        std::max({delta.removed.size(), delta.added.size(), delta.changed.size()});
    if (longest > coder.list_cap || entry_count(delta) > entries_max) return Fault::over_cap;
    for (const auto* list : {&delta.added, &delta.changed}) {
        for (const Entry& entry : *list) {
            const Fault fault = coder.check_item(entry.value);
            if (fault != Fault::none) return fault;
        }
    }
    return names_an_item_twice(delta) ? Fault::duplicate_id : Fault::none;
}

void write_collection(const FieldCoder& coder, const CollectionDelta& delta, BodyWriter& out) {
    out.put_varint(delta.removed.size());
    for (const ItemId id : delta.removed) write_item_id(id, out);
    for (const auto* list : {&delta.added, &delta.changed}) {
        out.put_varint(list->size());
        for (const Entry& entry : *list) {
            write_item_id(entry.id, out);
            out.put_varint(entry.key);
            coder.write_item(entry.value, out);
        }
    }
}

void read_collection(const FieldCoder& coder, BodyReader& in, CollectionDelta& out) {
    out.removed.resize(in.get_charged_count(coder.list_cap, removal_bits_min));
    for (ItemId& id : out.removed) id = read_item_id(in);
    auto room = static_cast<std::uint32_t>(entries_max - out.removed.size());
    for (auto* list : {&out.added, &out.changed}) {
        const std::uint32_t count =
            in.get_charged_count(std::min(coder.list_cap, room), entry_bits_min);
        room -= count;
        list->resize(count);
        for (Entry& entry : *list) {
            entry.id = read_item_id(in);
            entry.key = in.get_varint();
            coder.read(in, entry.value);
        }
    }
    if (in.ok() && names_an_item_twice(out)) in.fail(Fault::duplicate_id);
}

}  // namespace ambit::bunch

#include "store/dictionary.hpp"

#include <algorithm>

#include "wire/text.hpp"

namespace ambit::store {
namespace {

std::size_t entry_bytes(std::string_view key, const Data* value) {
    constexpr std::size_t overhead = 16;
    return value == nullptr ? 0 : overhead + key.size() + value->msgpack().size();
}

Error about(std::string_view key, Errc code, const std::string& cause) {
    return {code, "metadata key \"" + wire::printable(key, 64) + "\": " + cause};
}

Status check_total(std::size_t bytes, std::string_view key) {
    if (bytes <= meta_bytes_max) return {};
    return about(key, Errc::full, "the keys of one kind may take at most 4 MiB");
}

}  // namespace

Status check_entry(std::string_view key, const Data* value) {
    if (key.empty() || key.size() > meta_key_bytes_max)
        return about(key, Errc::out_of_range, "a key must have 1 to 1024 bytes");
    if (!wire::is_utf8(key)) return about(key, Errc::bad_text, "it is not UTF-8");
    if (value == nullptr) return {};
    if (value->msgpack().size() > meta_value_bytes_max)
        return about(key, Errc::out_of_range, "a value may take at most 512 KiB");
    const Status checked = value->check();
    return checked ? checked : about(key, checked.error().code, checked.error().message);
}

const Data* Dictionary::find(std::string_view key) const {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : &found->second;
}

std::vector<std::string> Dictionary::keys() const {
    std::vector<std::string> keys;
    keys.reserve(entries_.size());
    for (const auto& [key, value] : entries_) keys.push_back(key);
    return keys;
}

std::size_t Dictionary::bytes_of(std::string_view key) const { return entry_bytes(key, find(key)); }

Status Dictionary::check(std::string_view key, const Data& value) const {
    if (Status checked = check_entry(key, &value); !checked) return checked;
    return check_total(bytes_ + entry_bytes(key, &value) - bytes_of(key), key);
}

Status Dictionary::check(const Data::Members& values) const {
    if (values.empty()) return {};
    std::size_t bytes = bytes_;
    std::vector<std::string_view> keys;
    for (const auto& [key, value] : values) {
        if (Status checked = check_entry(key, &value); !checked) return checked;
        bytes += entry_bytes(key, &value) - bytes_of(key);
        keys.emplace_back(key);
    }
    std::ranges::sort(keys);
    if (const auto repeated = std::ranges::adjacent_find(keys); repeated != keys.end())
        return about(*repeated, Errc::out_of_range, "it is given twice");
    return check_total(bytes, values.back().first);
}

std::optional<Dictionary::Change> Dictionary::put(std::string_view key, const Data* value) {
    const auto found = entries_.lower_bound(key);
    const bool present = found != entries_.end() && found->first == key;
    if (value == nullptr ? !present : present && found->second == *value) return std::nullopt;
    Change change{std::string(key), std::nullopt, std::nullopt};
    bytes_ += entry_bytes(key, value) - entry_bytes(key, present ? &found->second : nullptr);
    if (value != nullptr) change.value = *value;
    if (present) change.old_value = std::move(found->second);
    if (value == nullptr) {
        entries_.erase(found);
    } else if (present) {
        found->second = *value;
    } else {
        entries_.emplace_hint(found, key, *value);
    }
    return change;
}

}  // namespace ambit::store

// How a file of vectors spells numbers, bytes, schemas and bunches. The readers throw on anything
// else, so that a slip in a case is never taken for the codec's refusal.
#pragma once

#include <charconv>
#include <concepts>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "ambit/bunch_frames.hpp"
#include "hex.hpp"

namespace ambit::conformance {

using Json = nlohmann::json;

/// From a JSON integer or a decimal string.
template <std::integral T>
T integer_from(const Json& json) {
    const std::string text = json.is_string() ? json.get<std::string>() : json.dump();
    const char* const end = text.data() + text.size();
    T value{};
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end) {
        throw std::invalid_argument(text + " is not an integer that fits its place");
    }
    return value;
}

template <class Read>
auto list_from(const Json& json, Read read) {
    std::vector<decltype(read(json))> list;
    for (const Json& each : json.get_ref<const Json::array_t&>()) list.push_back(read(each));
    return list;
}

template <class Range, class Spell>
Json spell_list(const Range& range, Spell spell) {
    Json list = Json::array();
    for (const auto& each : range) list.push_back(spell(each));
    return list;
}

float float_from(const Json& json);
bunch::Buffer bytes_from(const Json& json);
/// The failure is the codec's refusal of a schema that is spelled well.
Result<bunch::WireSchema> schema_from(const Json& json);
bunch::Bunch bunch_from(const Json& json);
bunch::Ack ack_from(const Json& json);
bunch::TableEntry table_entry_from(const Json& json);

Json spell_bunch(const bunch::Bunch& bunch);
Json spell_ack(const bunch::Ack& ack);
Json spell_table_entry(const bunch::TableEntry& entry);
Json spell_envelope(const bunch::Envelope& envelope);

}  // namespace ambit::conformance

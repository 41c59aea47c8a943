#include "inspector/value_text.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "wire/text.hpp"

namespace ambit::inspector {
namespace {

constexpr std::size_t excerpt_bytes_max = 240, hex_bytes_max = 32, items_shown_max = 16;
/// A larger list or object is not even spelled out to be cut.
constexpr std::size_t spelled_bytes_max = 4096;

// As many digits as it takes to tell it from any other float.
std::string real_text(float value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string reals_text(std::initializer_list<float> values) {
    std::string text;
    for (const float value : values) text += (text.empty() ? "" : ", ") + real_text(value);
    return text;
}

std::string bytes_text(Bytes bytes) {
    const Bytes shown = bytes.first(std::min(bytes.size(), hex_bytes_max));
    return absl::StrCat(bytes.size(), " bytes ",
                        absl::BytesToHexString(std::string(wire::text_of(shown))),
                        shown.size() < bytes.size() ? "…" : "");
}

std::string id_text(EntityId id) { return id ? '#' + std::to_string(id.number()) : "null"; }

struct ValueText {
    std::string operator()(bool value) const { return value ? "true" : "false"; }
    std::string operator()(std::int64_t value) const {
        const auto index = static_cast<std::size_t>(value);
        return index < info.enumerators.size() ? info.enumerators[index] : std::to_string(value);
    }
    std::string operator()(float value) const { return real_text(value); }
    std::string operator()(Vec3 v) const { return reals_text({v.x, v.y, v.z}); }
    std::string operator()(Quat q) const { return reals_text({q.x, q.y, q.z, q.w}); }
    std::string operator()(std::string_view text) const { return '"' + excerpt(text) + '"'; }
    std::string operator()(Bytes bytes) const { return bytes_text(bytes); }
    std::string operator()(EntityId id) const { return id_text(id); }

    const FieldInfo& info;
};

std::string values_text(const FieldInfo& info, Values values) {
    if (info.type != FieldType::record) return std::visit(ValueText{info}, values.front());
    std::string text = "{";
    for (std::size_t i = 0; i < values.size(); ++i) {
        absl::StrAppend(&text, i == 0 ? "" : ", ", info.members[i].name, ": ",
                        std::visit(ValueText{info.members[i]}, values[i]));
    }
    return text + '}';
}

}  // namespace

std::string excerpt(std::string_view text) {
    std::string start = wire::printable(text.substr(0, 2 * excerpt_bytes_max), excerpt_bytes_max);
    if (text.size() > excerpt_bytes_max) absl::StrAppend(&start, "… (", text.size(), " bytes)");
    return start;
}

std::string field_text(const Server& server, EntityId entity, FieldId field) {
    const FieldInfo& info = server.schema().info(field);
    if (info.type != FieldType::collection)
        return values_text(info, server.get_values(entity, field).value());
    const std::span<const ItemId> items = server.items(entity, field).value();
    std::string text = absl::StrCat(items.size(), " of ", info.max_items, " items");
    for (const ItemId id : items.first(std::min(items.size(), items_shown_max))) {
        const auto values = server.item_values(entity, field, id);
        text += '\n' + excerpt(values_text(info.members.front(), *values));
    }
    return items.size() > items_shown_max ? text + "\n…" : text;
}

std::string data_text(const Data& data) {
    if (const auto text = data.as_text()) return '"' + excerpt(*text) + '"';
    if (const auto bytes = data.as_bytes()) return bytes_text(*bytes);
    if (const auto entity = data.as_entity()) return id_text(*entity);
    if (data.msgpack().size() <= spelled_bytes_max)
        return excerpt(data.with_entities([](EntityId id) { return id_text(id); }).to_string());
    return absl::StrCat(data.kind() == Data::Kind::list ? "a list" : "an object", " of ",
                        data.msgpack().size(), " bytes");
}

}  // namespace ambit::inspector

#include "simulation/model/stored_value.hpp"

#include <algorithm>
#include <sstream>

#include "support/printing.hpp"

namespace ambit::simulation {

StoredValue store(const Value& value) {
    return std::visit(
        []<class T>(const T& held) -> StoredValue {
            if constexpr (std::same_as<T, Bytes>) {
                return Blob(held.begin(), held.end());
            } else if constexpr (std::same_as<T, std::string_view>) {
                return std::string(held);
            } else {
                return held;
            }
        },
        value);
}

Value view(const StoredValue& value) {
    return std::visit([](const auto& held) { return Value(held); }, value);
}

bool same(const Value& value, const StoredValue& stored) {
    if (value.index() != stored.index()) return false;
    return std::visit(
        [&]<class T>(const T& held) {
            if constexpr (std::same_as<T, Bytes>) {
                return std::ranges::equal(held, std::get<Blob>(stored));
            } else if constexpr (std::same_as<T, std::string_view>) {
                return held == std::get<std::string>(stored);
            } else {
                return held == std::get<T>(stored);
            }
        },
        value);
}

std::string describe(const Value& value) {
    std::ostringstream out;
    out.precision(9);
    std::visit(
        [&]<class T>(const T& held) {
            if constexpr (std::same_as<T, Bytes> || std::same_as<T, std::string_view>) {
                out << held.size() << " bytes";
            } else {
                out << held;
            }
        },
        value);
    return out.str();
}

StoredValues store_all(Values values) {
    StoredValues stored;
    for (const Value& value : values) stored.push_back(store(value));
    return stored;
}

std::vector<Value> view_all(const StoredValues& values) {
    std::vector<Value> views;
    for (const StoredValue& value : values) views.push_back(view(value));
    return views;
}

std::string describe(const Content& content) {
    const auto list = [](const StoredValues& values) {
        std::string text;
        for (const StoredValue& value : values) {
            text += (text.empty() ? "" : ", ") + describe(view(value));
        }
        return text;
    };
    std::string text = list(content.parts);
    for (const auto& [id, values] : content.items) {
        text += std::to_string(id.index) + '.' + std::to_string(id.generation) + '=' +
                list(values) + ';';
    }
    return '{' + text + '}';
}

void make_edit(Items& items, const Edit& edit) {
    if (edit.values.empty()) {
        items.erase(edit.id);
    } else {
        items[edit.id] = edit.values;
    }
}

}  // namespace ambit::simulation

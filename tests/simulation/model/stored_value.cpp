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

}  // namespace ambit::simulation

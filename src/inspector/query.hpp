// The part of a URL after its "?". The inspector's parameters are all numbers or single words, so
// nothing is ever decoded.
#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "ambit/types.hpp"

namespace ambit::inspector {

/// It keeps the first failure, so that a caller can read every parameter and then check once.
class Query {
public:
    /// The text must outlive this.
    explicit Query(std::string_view text) : text_(text) {}

    std::optional<std::string_view> word(std::string_view name) const {
        for (std::string_view rest = text_; !rest.empty();) {
            const std::string_view pair = rest.substr(0, rest.find('&'));
            if (pair.starts_with(name) && pair.substr(name.size()).starts_with('='))
                return pair.substr(name.size() + 1);
            rest.remove_prefix(std::min(rest.size(), pair.size() + 1));
        }
        return std::nullopt;
    }

    /// Without a fallback it must be there.
    template <class Number>
    Number number(std::string_view name, std::optional<Number> fallback = std::nullopt) {
        const std::optional<std::string_view> text = word(name);
        if (!text) {
            if (!fallback) fail(std::string(name) + " is missing");
            return fallback.value_or(0);
        }
        Number value = 0;
        const char* end = std::to_address(text->end());
        const auto [stop, problem] = std::from_chars(std::to_address(text->begin()), end, value);
        if (problem != std::errc() || stop != end || !std::isfinite(value))
            fail(std::string(name) + " is not a number in its range");
        return value;
    }

    EntityId entity(std::string_view name, std::optional<std::uint64_t> fallback = std::nullopt) {
        return EntityId::from_number(number<std::uint64_t>(name, fallback));
    }

    void fail(std::string message) {
        if (status_) status_ = Error{Errc::bad_argument, std::move(message)};
    }
    const Status& status() const { return status_; }

private:
    std::string_view text_;
    Status status_;
};

}  // namespace ambit::inspector

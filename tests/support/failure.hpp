// Lets a test compare the outcome of any call with the error that it expects.
#pragma once

#include <optional>

#include "ambit/result.hpp"

namespace ambit::test {

/// The code of a failed `Result` or `Status`.
template <class Outcome>
std::optional<Errc> failure(const Outcome& outcome) {
    if (outcome) return std::nullopt;
    return outcome.error().code;
}

}  // namespace ambit::test

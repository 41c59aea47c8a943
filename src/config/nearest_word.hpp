#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ambit::config {

/// The candidate that `word` most likely stands for. There must be at least one.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

/// `; the nearest is "..."`, to end a message with; empty if there are no candidates.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace ambit::config

#include "config/nearest_word.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "schema/validation.hpp"

namespace ambit::config {
namespace {

/// Makes `tick_rate`, `tick-rate` and `TickRate` alike.
std::string folded(std::string_view word) {
    std::string result = absl::AsciiStrToLower(std::string(word.substr(0, name_bytes_max)));
    std::erase_if(result, [](char c) { return c == '_' || c == '-' || c == ' '; });
    return result;
}

/// The share of two words' letters that are not in their longest common subsequence. Unlike an edit
/// distance, it does not favour short candidates: "distance" is nearest to "streamingDistance".
double difference(std::string_view a, std::string_view b) {
    std::vector<std::size_t> above(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    for (const char letter : a) {
        for (std::size_t j = 0; j < b.size(); ++j)
            row[j + 1] = letter == b[j] ? above[j] + 1 : std::max(above[j + 1], row[j]);
        std::swap(above, row);
    }
    const std::size_t letters = std::max<std::size_t>(1, a.size() + b.size());
    return 1 - static_cast<double>(2 * above.back()) / static_cast<double>(letters);
}

}  // namespace

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string typed = folded(word);
    return std::ranges::min(candidates, {}, [&](std::string_view candidate) {
        return difference(typed, folded(candidate));
    });
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
    if (candidates.empty()) return "";
    return "; the nearest is " + schema::quoted_name(nearest_word(word, candidates));
}

}  // namespace ambit::config

#include "wire/text.hpp"

#include <utf8/unchecked.h>

namespace ambit::wire {

bool is_utf8(std::string_view text) {
    // Most text is ASCII, and this loop vectorises.
    std::uint8_t seen = 0;
    for (const std::uint8_t byte : bytes_of(text)) seen |= byte;
    return seen < 0x80 || utf8::is_valid(text.begin(), text.end());
}

std::string printable(std::string_view text, std::size_t bytes_max) {
    constexpr std::size_t character_bytes_max = 4;
    text = text.substr(0, bytes_max + character_bytes_max);
    std::string valid;
    utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid), '?');

    std::string result;
    for (auto at = valid.cbegin(); at != valid.cend();) {
        const std::uint32_t character = utf8::unchecked::next(at);
        const bool control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        const std::size_t before = result.size();
        utf8::unchecked::append(control ? '?' : character, std::back_inserter(result));
        if (result.size() > bytes_max) return result.substr(0, before);
    }
    return result;
}

}  // namespace ambit::wire

// What a client shows to a server that another has sent it to.
#pragma once

#include <string>
#include <string_view>

namespace ambit::cluster {

/// Its three parts, one after another. A fallback's ticket has only the first.
struct Ticket {
    static constexpr std::size_t id_bytes = 32;

    static Ticket parse(std::string_view text) {
        const auto part = [&](std::size_t start, std::size_t size) {
            return std::string(text.substr(std::min(start, text.size()), size));
        };
        return {part(0, id_bytes), part(id_bytes, id_bytes), part(2 * id_bytes, text.size())};
    }
    std::string text() const { return origin + move + signature; }

    /// The process that has, or had, the client's player.
    std::string origin;
    std::string move{};
    /// The destination's, of the other two.
    std::string signature{};
};

}  // namespace ambit::cluster

// Which server a client tries next. Its home is the one that last welcomed it. Tries go round the
// destination of a move, its home, and one of the fallbacks; the servers decide which admits it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/ways.hpp"

namespace ambit::client {

class Itinerary {
public:
    /// Null for the server that the game chose.
    const Directions* directions() const;
    std::string_view ticket() const;
    bool is_moving() const { return destination_.has_value(); }
    /// Whether this try's failure says nothing about the next.
    bool is_detour(Errc failure) const;

    /// The first is how its home is to be found now.
    void set_fallbacks(std::span<const protocol::Way> ways);
    void head_for(protocol::Way way) { destination_ = std::move(way); }
    /// Call before each try but the very first.
    void advance();
    /// This try was welcomed. That server will name its own fallbacks.
    void settle();

private:
    enum class Stop : std::uint8_t { destination, home, fallback };

    const protocol::Way* way() const;

    std::optional<protocol::Way> home_, destination_;
    std::vector<protocol::Way> fallbacks_;
    Stop stop_ = Stop::home;
    std::size_t rounds_ = 0;
    bool is_settled_ = true;
};

}  // namespace ambit::client

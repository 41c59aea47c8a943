// How a server tells a client of other servers: the one that its player is going to, or those to
// try if this one is lost. Each travels as a note, and so keeps its place among the events.
//
//   way   an object of host, port, pin, url, and the ticket to show there
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ambit/transport.hpp"
#include "protocol/notes.hpp"

namespace ambit::protocol {

inline constexpr std::size_t ticket_bytes_max = 255, fallbacks_max = 3;

struct Way {
    Directions directions;
    /// Only servers read it.
    std::string ticket{};
};

Data data_of(const Way& way);
std::optional<Way> way_in(const Data& data);

/// A `destination` has one, and `fallbacks` has the sender's own and up to `fallbacks_max` more.
Note note_of(Note::Kind kind, std::span<const Way> ways);
std::optional<std::vector<Way>> ways_in(const Note& note);

}  // namespace ambit::protocol

#include "protocol/ways.hpp"

#include <utility>

namespace ambit::protocol {

Data data_of(const Way& way) {
    const auto& [host, port, pin, url] = way.directions;
    return Data::object({{"host", host},
                         {"port", port},
                         {"pin", pin},
                         {"url", url},
                         {"ticket", wire::bytes_of(way.ticket)}});
}

std::optional<Way> way_in(const Data& data) {
    constexpr std::size_t text_bytes_max = 2048;
    Way way;
    Directions& to = way.directions;
    for (const auto& [key, text] :
         {std::pair("host", &to.host), {"pin", &to.pin}, {"url", &to.url}}) {
        const Data member = data[key];
        *text = member.as_text().value_or("");
        if (text->empty() || *text != wire::printable(*text, text_bytes_max)) return std::nullopt;
    }
    const std::int64_t port = data["port"].as_integer().value_or(-1);
    const Data ticket = data["ticket"];
    way.ticket = wire::text_of(ticket.as_bytes().value_or(Bytes()));
    if (!std::in_range<std::uint16_t>(port) || way.ticket.size() > ticket_bytes_max)
        return std::nullopt;
    to.port = static_cast<std::uint16_t>(port);
    return way;
}

Note note_of(Note::Kind kind, std::span<const Way> ways) {
    Note note{.kind = kind};
    for (const Way& way : ways) note.args.push_back(data_of(way));
    return note;
}

std::optional<std::vector<Way>> ways_in(const Note& note) {
    const std::size_t count = note.args.size();
    if (count == 0 || count > (note.kind == Note::Kind::destination ? 1 : 1 + fallbacks_max))
        return std::nullopt;
    std::vector<Way> ways;
    for (const Data& arg : note.args) {
        std::optional<Way> way = way_in(arg);
        if (!way) return std::nullopt;
        ways.push_back(std::move(*way));
    }
    return ways;
}

}  // namespace ambit::protocol

#include "support/pipe.hpp"

#include <algorithm>

namespace ambit::test {

void Pipe::send(Packet packet, Time now) {
    if (tap && !tap(packet)) return;
    if (packet.channel == Channel::reliable) {
        send_reliably(packet, now);
        return;
    }
    if (now < blackout_until || random_.chance(weather.loss)) return;
    if (random_.chance(weather.duplication)) in_flight_.emplace(arrival(now), packet);
    in_flight_.emplace(arrival(now), std::move(packet));
}

std::vector<Packet> Pipe::take_due(Time now) {
    std::vector<Packet> due;
    while (!in_flight_.empty() && in_flight_.begin()->first <= now) {
        due.push_back(std::move(in_flight_.extract(in_flight_.begin()).mapped()));
    }
    return due;
}

Time Pipe::arrival(Time now) {
    return now + weather.delay + Time(random_.between(0, weather.jitter.count()));
}

void Pipe::send_reliably(const Packet& packet, Time now) {
    for (auto start = packet.bytes.begin(); start != packet.bytes.end();) {
        const bool cut = weather.jitter > Time(0) && random_.chance(0.7);
        const auto end =
            cut ? start + random_.between(1, packet.bytes.end() - start) : packet.bytes.end();
        // A lost piece comes a round trip later, and holds up all that follow it.
        const Time resend = random_.chance(weather.loss) ? 2 * weather.delay : Time(0);
        last_reliable_arrival_ =
            std::max(last_reliable_arrival_, arrival(std::max(now, blackout_until)) + resend);
        in_flight_.emplace(last_reliable_arrival_, Packet{Channel::reliable, {start, end}});
        start = end;
    }
}

std::function<bool(Packet&)> divert_datagrams(std::vector<Packet>& into) {
    return [&into](const Packet& packet) {
        if (packet.channel == Channel::datagram) into.push_back(packet);
        return packet.channel != Channel::datagram;
    };
}

}  // namespace ambit::test

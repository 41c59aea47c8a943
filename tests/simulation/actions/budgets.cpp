// Budgets and congestion windows tighten and loosen. The server must keep to them, and send only
// headers once all is at rest.
#include <algorithm>
#include <map>
#include <utility>

#include "simulation/feature.hpp"
#include "simulation/model/step_rule.hpp"

namespace ambit::simulation {
namespace {

/// No class of a plan has a keyframe this large, so no more than this is ever worth saving up.
constexpr double record_bytes_max = 512;
constexpr std::size_t header_bytes_max = 9;
/// A player with an input has a record in every frame, if only to say that it has not changed.
constexpr std::size_t idle_record_bytes_max = 2;
constexpr std::size_t no_limit = LinkState{}.window_bytes;

struct Allowance {
    std::uint32_t bytes_per_second = 0;
    LinkState link{};
    double saved_bytes = 0;
    double carried_bytes = 0;  ///< Saved under an earlier budget, for one more tick.
    bool welcomed = false;
};

void check_link(const Peer& peer, const LinkState& link) {
    const std::size_t size_max =
        std::clamp(link.datagram_bytes, datagram_bytes_min, datagram_bytes_max);
    for (const test::Packet& packet : peer.last_frame) {
        if (packet.channel == Channel::datagram && packet.bytes.size() > size_max) {
            violate("size", peer.player, "got a datagram of", packet.bytes.size());
        }
    }
    if (peer.last_frame_bytes() > link.window_bytes ||
        peer.last_frame_bytes(Channel::reliable) > link.reliable_bytes) {
        violate("window", peer.player, "got", peer.last_frame_bytes(), "bytes with room for",
                link.window_bytes, "and", link.reliable_bytes, "reliable");
    }
}

void check_budget(World& world, const Peer& peer, Allowance& allowance) {
    const double share =
        static_cast<double>(allowance.bytes_per_second) / world.plan.config.tick_rate;
    const double available =
        std::min(allowance.saved_bytes + share, std::max(share, record_bytes_max)) +
        std::exchange(allowance.carried_bytes, 0);
    // The handshake is free, and ends on the reliable channel in the player's first tick.
    const auto spent = static_cast<double>(
        allowance.welcomed ? peer.last_frame_bytes() : peer.last_frame_bytes(Channel::datagram));
    if (spent > available) {
        violate("budget", peer.player, "got", spent, "bytes with", available, "available at", share,
                "a tick");
    }
    if (spent > share) ++world.tally["ticks that spent savings"];
    if (peer.last_frame_bytes(Channel::datagram) > datagram_bytes_max) {
        ++world.tally["frames of several datagrams"];
    }
    allowance.saved_bytes = available - spent;
    allowance.welcomed = true;
}

class Budgets final : public Feature {
public:
    void act(World& world) override {
        test::Random& random = world.random;
        for (const Peer& peer : world.testbed.peers) {
            if (!world.is_playing(peer) || !allowance_of(world, peer).welcomed) continue;
            if (!world.is_lively(peer)) continue;
            if (random.chance(0.006)) {
                const std::uint32_t share = random.one_of({16U, 60U, 250U, 1500U, 8000U, 8000U});
                set_budget(world, peer, share * world.plan.config.tick_rate);
            }
            if (random.chance(0.01)) {
                set_link(world, peer,
                         {random.one_of<std::size_t>({0, 3, 90, 1200, no_limit, no_limit}),
                          random.one_of<std::size_t>({0, 50, no_limit, no_limit}),
                          random.one_of<std::size_t>({0, 1000, 1077, 1150, 9000})});
            } else if (random.chance(0.02)) {
                set_link(world, peer, {});
            }
        }
    }

    void check(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            if (!world.is_playing(peer)) continue;
            Allowance& allowance = allowance_of(world, peer);
            check_link(peer, allowance.link);
            check_budget(world, peer, allowance);
        }
        world.tally["records deferred"] = world.testbed.server.stats().records_deferred;
    }

    void heal(World& world) override {
        for (const Peer& peer : world.testbed.peers) {
            if (!world.is_playing(peer)) continue;
            set_budget(world, peer, world.plan.config.client_bytes_per_second);
            set_link(world, peer, {});
        }
    }

    std::optional<std::string> unsettled(World& world) override {
        const std::size_t idle_bytes_max =
            header_bytes_max + (player_info(world.model).has_input() ? idle_record_bytes_max : 0);
        for (const Peer& peer : world.testbed.peers) {
            if (peer.last_frame.size() <= 1 && peer.last_frame_bytes() <= idle_bytes_max) continue;
            return "a client still gets " + std::to_string(peer.last_frame_bytes()) + " bytes";
        }
        return std::nullopt;
    }

private:
    Allowance& allowance_of(const World& world, const Peer& peer) {
        const Allowance usual{world.plan.config.client_bytes_per_second};
        return allowances_.try_emplace(peer.connection, usual).first->second;
    }

    void set_budget(World& world, const Peer& peer, std::uint32_t bytes_per_second) {
        require_success(world.testbed.server.set_budget(peer.player, bytes_per_second));
        Allowance& allowance = allowance_of(world, peer);
        if (std::exchange(allowance.bytes_per_second, bytes_per_second) < bytes_per_second) {
            allowance.carried_bytes = std::min(allowance.saved_bytes, record_bytes_max);
        }
    }

    void set_link(World& world, const Peer& peer, const LinkState& link) {
        world.testbed.server.set_link(peer.connection, link);
        allowance_of(world, peer).link = link;
    }

    std::map<ConnectionId, Allowance> allowances_;
};

}  // namespace

std::unique_ptr<Feature> make_budgets() { return std::make_unique<Budgets>(); }

}  // namespace ambit::simulation

#include "bots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include "ambit/config.hpp"
#include "bot.hpp"
#include "bot_tokens.hpp"
#include "bots_report.hpp"
#include "interrupt.hpp"
#include "local_server.hpp"
#include "process.hpp"

namespace ambit::cli {
namespace {

using namespace std::chrono_literals;
using Clock = Bot::Clock;

/// So that a script can start the server and the bots together.
constexpr auto server_wait = 5s;
/// Handshakes under way at once. More would only wait in the server's line.
constexpr std::ptrdiff_t joining_max = 32;
/// Each tick's steps are spread over this many moments, as real clients' would be.
constexpr std::size_t groups = 8;

class Swarm {
public:
    Swarm(ServerSettings settings, const Body& player, const std::optional<Streets>& streets,
          std::vector<std::string> tokens)
        : settings_(std::move(settings)),
          player_(player),
          streets_(streets),
          tokens_(std::move(tokens)) {
        const auto vehicle = Body::of_vehicles(settings_.schema, settings_.server.up_axis);
        if (vehicle) vehicle_ = *vehicle;
    }

    std::span<const Bot> bots() const { return bots_; }

    /// Stops adding bots at the first that fails, since the rest would fare no better.
    Status join(std::uint32_t count) {
        Status status = join_first();
        while (!interrupted()) {
            const auto joining = std::ranges::count_if(bots_, &Bot::is_joining);
            const bool more =
                status && bots_.size() < count && std::ranges::none_of(bots_, is_closed);
            if (!more && joining == 0) break;
            if (more && joining < joining_max) {
                status = add_bot();
            } else {
                step_next_group();
            }
        }
        return status;
    }

    void measure(std::chrono::duration<double> duration) {
        for (Bot& bot : bots_) {
            bot.step();
            bot.start_measuring();
        }
        const Clock::time_point start = Clock::now();
        while (Clock::now() - start < duration && !interrupted() &&
               !std::ranges::all_of(bots_, is_closed)) {
            step_next_group();
        }
        for (Bot& bot : bots_) bot.step();
    }

private:
    static bool is_closed(const Bot& bot) { return bot.client().state() == ClientState::closed; }

    Status add_bot() {
        const auto server = find_server(settings_.listen);
        if (!server) return server.error();
        auto host =
            ClientHost::connect(settings_.schema, *server, {.token = tokens_[bots_.size()]});
        if (!host) return host.error();
        const auto seed = static_cast<std::uint32_t>(bots_.size());
        bots_.emplace_back(std::move(*host),
                           Traveller(settings_.schema, player_, vehicle_, streets_, seed));
        return {};
    }

    Status join_first() {
        const Clock::time_point give_up_at = Clock::now() + server_wait;
        while (true) {
            Status status = add_bot();
            while (status && bots_[0].is_joining() && !interrupted()) step_next_group();
            if (status && is_closed(bots_[0])) status = bots_[0].client().close_reason();
            const bool absent = !status && status.error().code == Errc::network;
            if (!absent || Clock::now() > give_up_at || interrupted()) return status;
            bots_.clear();
            std::this_thread::sleep_for(50ms);
        }
    }

    void step_next_group() {
        const Clock::duration tick = Clock::duration(1s) / settings_.server.tick_rate;
        due_ = std::max<Clock::time_point>(due_ + tick / groups, Clock::now() - tick);
        std::this_thread::sleep_until(due_);
        group_ = (group_ + 1) % groups;
        for (std::size_t i = 0; i < bots_.size(); ++i) {
            if (i % groups == group_ || bots_[i].is_joining()) bots_[i].step();
        }
    }

    ServerSettings settings_;
    Body player_;
    std::optional<Body> vehicle_;
    std::optional<Streets> streets_;
    std::vector<std::string> tokens_;
    std::vector<Bot> bots_;
    Clock::time_point due_;
    std::size_t group_ = 0;
};

Status verdict(const BotsReport& report, std::uint32_t count, const Status& joined) {
    const std::optional<Error> cause = joined ? report.first_failure : joined.error();
    if (!cause) return {};
    const std::string what =
        report.connected < count
            ? fmt::format("{} of {} bots did not connect", count - report.connected, count)
            : fmt::format("{} of {} bots were dropped", report.dropped, count);
    return Error{cause->code,
                 fmt::format("{}: {} ({})", what, cause->message, name_of(cause->code))};
}

}  // namespace

Status run_bots(const BotsOptions& options) {
    const auto settings = load_server_settings(options.dir);
    if (!settings) return settings.error();
    const auto player =
        Body::of(settings->schema, settings->server.player_class, settings->server.up_axis);
    if (!player) return player.error();
    if (Status allowed = allow_sockets(options.count); !allowed) return allowed;
    auto tokens = tokens_for_bots(settings->listen, options.tokens, options.count);
    if (!tokens) return tokens.error();

    Swarm swarm(*settings, *player, options.streets, std::move(*tokens));
    const Status joined = swarm.join(options.count);
    swarm.measure(std::chrono::duration<double>(options.seconds));
    const BotsReport report = BotsReport::of(swarm.bots());
    fmt::print("{}\n", options.json ? report.json() : report.text());
    std::fflush(stdout);
    return verdict(report, options.count, joined);
}

}  // namespace ambit::cli

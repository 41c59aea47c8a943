#include "console.hpp"

#include <fmt/core.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>
#include <cstdio>

#include "process.hpp"

namespace ambit::cli {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr auto terminal_period = 500ms;
constexpr auto log_period = 5s;
/// Any stranger can be turned away as often as it likes, and must not fill the disk.
constexpr std::uint64_t denials_logged_per_period = 20;

/// The message may be a client's, so it is quoted and escaped.
std::string describe(const Error& reason) {
    return fmt::format("{} {:?}", name_of(reason.code), reason.message);
}

}  // namespace

Console::Console(bool verbose)
    : logger_("ambit", std::make_shared<spdlog::sinks::stdout_color_sink_st>()),
      on_terminal_(is_output_a_terminal()) {
    logger_.set_pattern("%Y-%m-%d %T %^%l%$ %v");
    logger_.set_level(verbose ? spdlog::level::debug : spdlog::level::info);
}

void Console::log(spdlog::level::level_enum level, const std::string& line) {
    if (!logger_.should_log(level)) return;
    if (status_drawn_) draw_status("");
    logger_.log(level, spdlog::string_view_t(line));
}

void Console::log(const ServerEvent& event) {
    using Kind = ServerEvent::Kind;
    const std::uint32_t player = event.player.index;
    const std::uint32_t entity = event.entity.index;
    const auto detail = [&](const std::string& what) {
        log(spdlog::level::debug, fmt::format("player {} {}", player, what));
    };
    switch (event.kind) {
        case Kind::player_connect: return detail("joined");
        case Kind::player_disconnect:
            return log(event.reason.code == Errc::closed || event.reason.code == Errc::stopped ||
                               event.reason.code == Errc::moved
                           ? spdlog::level::debug
                           : spdlog::level::warn,
                       fmt::format("player {} left: {}", player, describe(event.reason)));
        case Kind::player_away: return detail("lost its connection: " + describe(event.reason));
        case Kind::player_resume: return detail("is back");
        case Kind::connect_denied:
            if (++period_.denials > denials_logged_per_period) return;
            return log(spdlog::level::warn, "turned a client away: " + describe(event.reason));
        case Kind::match_change: return detail("changed match");
        case Kind::dimension_change:
            return detail(fmt::format("went to dimension {}", event.dimension));
        case Kind::entered_vehicle:
        case Kind::changed_seat:
            return detail(fmt::format("took seat {} of vehicle {}", event.seat, entity));
        case Kind::left_vehicle: return detail(fmt::format("got out of vehicle {}", entity));
        case Kind::update_refused:
            return log(spdlog::level::debug,
                       fmt::format("refused player {}: {}", player, describe(event.reason)));
        case Kind::message_refused:
            return log(spdlog::level::debug,
                       fmt::format("refused {:?} from player {}: {}", event.name, player,
                                   describe(event.reason)));
        case Kind::match_start:
        case Kind::match_stop:
            return log(spdlog::level::debug,
                       fmt::format("match {:?} {}", event.name,
                                   event.kind == Kind::match_start ? "started" : "stopped"));
        case Kind::move_failed: return detail("could not move: " + describe(event.reason));
        case Kind::write_failed:
            return log(spdlog::level::warn, "a write failed: " + describe(event.reason));
        // These are too frequent, or show in what follows them.
        case Kind::connection_request:
        case Kind::stream_in:
        case Kind::stream_out:
        case Kind::owner_change:
        case Kind::colshape_enter:
        case Kind::colshape_leave:
        case Kind::meta_change:
        case Kind::remote_event:
        case Kind::undelivered:
        case Kind::cluster_event:
        case Kind::call:
        case Kind::call_result: return;
    }
}

void Console::log_rejection(const ServerEvent& call, const Error& reason) {
    log(spdlog::level::debug, fmt::format("rejected the call {:?} of player {}: {}", call.name,
                                          call.player.index, reason.message));
}

void Console::note_tick(const Server& server, Clock::duration busy) {
    ++period_.ticks;
    period_.busy += busy;
    period_.busy_max = std::max(period_.busy_max, busy);
    if (Clock::now() - period_.start < (on_terminal_ ? terminal_period : log_period)) return;

    if (period_.denials > denials_logged_per_period) {
        log(spdlog::level::warn, fmt::format("turned {} more clients away",
                                             period_.denials - denials_logged_per_period));
    }
    if (on_terminal_) {
        draw_status(describe_period(server));
    } else {
        log(spdlog::level::info, describe_period(server));
    }
    period_ = {.bytes_sent_before = server.stats().bytes_sent};
}

std::string Console::describe_period(const Server& server) const {
    const TrafficStats stats = server.stats();
    const double seconds = Seconds(Clock::now() - period_.start).count();
    return fmt::format(
        "{} players, {} entities, {:.0f} ticks/s of {:.1f} ms (max {:.1f}), {:.0f} kB/s, {} "
        "refused",
        server.players().size(), server.entity_count(), period_.ticks / seconds,
        Milliseconds(period_.busy).count() / period_.ticks, Milliseconds(period_.busy_max).count(),
        static_cast<double>(stats.bytes_sent - period_.bytes_sent_before) / 1000 / seconds,
        stats.updates_refused);
}

void Console::draw_status(const std::string& line) {
    const std::size_t columns = terminal_columns();
    // A line that wrapped could not be erased.
    fmt::print("\r\x1b[K{}", line.substr(0, (columns > 0 ? columns : 80) - 1));
    std::fflush(stdout);
    status_drawn_ = !line.empty();
}

}  // namespace ambit::cli

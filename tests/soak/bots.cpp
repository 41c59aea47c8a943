// The healthy clients. They check every value that they get, come and go, and now and then lose
// their network for long enough to have to resume.
#include <sys/epoll.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <vector>

#include "net/clock.hpp"
#include "net/descriptor.hpp"
#include "soak/soak.hpp"
#include "support/heap.hpp"
#include "support/random.hpp"

namespace ambit::soak {
namespace {

constexpr Time outage_length = 14s, calm_length_max = 90s;
/// The longest gap that is told apart from others, in steps of 100 µs.
constexpr std::size_t gap_steps = 100'000;
constexpr Time gap_step = 100us;

struct Tally {
    Board& board;
    std::vector<std::uint64_t> gaps = std::vector<std::uint64_t>(gap_steps);
};

class Bot {
public:
    Bot(const ConnectConfig& server, const Classes& classes, Tally& tally)
        : host_(ClientHost::connect(classes.schema, server).value()),
          classes_(classes),
          tally_(tally) {}

    int descriptor() const { return host_.descriptor(); }
    bool is_playing() const { return client().contains(client().player()) && !outage_until_; }
    /// Whether it has had every echo, and has compared its whole view with the server's.
    bool is_done() const { return client().state() == ClientState::closed || view_compared_; }
    void begin_outage() { outage_until_ = net::now() + outage_length; }

    void step() {
        const Time now = net::now();
        const bool calm = tally_.board.phase == Phase::calm;
        const double share = outage_until_ && now < *outage_until_ ? 1 : calm ? 0 : loss;
        if (std::exchange(loss_, share) != share) lose_packets(descriptor(), share);
        host_.poll();
        while (const auto event = host_.client().next_event()) handle(*event);
        if (client().contains(client().player()) && client().newest_tick() > last_tick_) {
            if (tally_.board.phase == Phase::storm && last_tick_ != 0 && !outage_until_)
                note_frame(now);
            last_tick_ = client().newest_tick();
            last_frame_ = now;
            check_walkers();
            if (calm) note_view();
            calm ? ask_for_view(now) : play(now);
        }
        host_.tick();
    }

private:
    const Client& client() const { return host_.client(); }
    void fault(const std::string& cause) const {
        tally_.board.fault("player " + std::to_string(client().player().number()) + ": " + cause);
    }

    void handle(const ClientEvent& event) {
        using Kind = ClientEvent::Kind;
        if (event.kind == Kind::connected) {
            if (std::exchange(has_joined_, true)) fault("lost its player");
            ++tally_.board.joins;
        } else if (event.kind == Kind::connection_lost && !outage_until_) {
            fault("was dropped: " + event.error.message);
        } else if (event.kind == Kind::disconnected) {
            fault("was closed: " + client().close_reason().message);
        } else if (event.kind == Kind::resumed) {
            ++tally_.board.resumes;
            outage_until_.reset();
            last_tick_ = 0;
        } else if (event.kind == Kind::remote_event && event.name == "count") {
            if (event.args.at(0) != Data(echoed_++)) fault("got an event twice, or out of order");
            ++tally_.board.events_echoed;
        } else if (event.kind == Kind::call_result) {
            compare_view(event.value.value_or(Data()));
        }
    }

    void note_frame(Time now) {
        ++tally_.gaps[std::min<std::size_t>((now - last_frame_) / gap_step, gap_steps - 1)];
        ++tally_.board.frames;
        tally_.board.ticks += client().newest_tick() - last_tick_;
    }

    void check_walkers() const {
        const bool with_stories = client().stats().frames % 16 == 0;
        for (const EntityId id : client().entities()) {
            const auto place = client().confirmed(id, classes_.pos);
            if (!place) continue;
            const Tick tick = *client().tick_of(id);
            const Vec3 truth = Classes::place_at(id, tick);
            // Half a centimetre, and the rounding of a float.
            bool right =
                std::max(std::abs(place->x - truth.x), std::abs(place->y - truth.y)) < 0.0053F &&
                *client().confirmed(id, classes_.beat) == Classes::beat_at(id, tick);
            if (with_stories) {
                right &= *client().confirmed(id, classes_.story) ==
                         Classes::story_at(id, *client().tick_of(id, classes_.story));
            }
            if (!right) fault("has a wrong value for entity " + std::to_string(id.number()));
            tally_.board.values_checked += with_stories ? 3 : 2;
        }
    }

    void play(Time now) {
        Client& self = host_.client();
        const double heading = self.player().index + 0.002 * static_cast<double>(last_tick_);
        const Vec3 at = *self.get(self.player(), classes_.player_pos);
        const Vec3 to{at.x + static_cast<float>(0.1 * std::cos(heading)),
                      at.y + static_cast<float>(0.1 * std::sin(heading)), 0};
        self.set(self.player(), classes_.player_pos, to).check();
        if (now - last_count_ < 1s) return;
        self.emit("count", {counted_++}).check();
        last_count_ = now;
    }

    /// Walkers keep moving, so the server's answer is compared with what was held at its tick.
    void note_view() {
        if (views_.size() > 100) views_.erase(views_.begin());
        std::vector<std::uint64_t>& view = views_[last_tick_];
        for (const EntityId id : client().entities()) view.push_back(id.number());
        std::ranges::sort(view);
    }

    void ask_for_view(Time now) {
        if (asked_ || view_compared_ || echoed_ < counted_ || now - last_count_ < 2s) return;
        asked_ = static_cast<bool>(host_.client().call("view"));
    }

    void compare_view(const Data& answer) {
        std::vector<std::uint64_t> truth;
        for (const Data& number : answer.items()) truth.push_back(number.as_integer().value_or(0));
        if (!truth.empty()) {
            const Tick tick = truth.front();
            truth.erase(truth.begin());
            std::ranges::sort(truth);
            view_compared_ = views_[tick] == truth;
        }
        // Otherwise it asks again: a frame may have been skipped, or a story be on its way.
        asked_ = false;
    }

    ClientHost host_;
    const Classes& classes_;
    Tally& tally_;
    double loss_ = 0;
    bool has_joined_ = false, asked_ = false, view_compared_ = false;
    std::optional<Time> outage_until_;
    Tick last_tick_ = 0;
    Time last_frame_{}, last_count_{};
    std::int64_t counted_ = 0, echoed_ = 0;
    std::map<Tick, std::vector<std::uint64_t>> views_;
};

class Swarm {
public:
    Swarm(const ConnectConfig& server, const Classes& classes, Board& board)
        : server_(server), classes_(classes), tally_{board} {}

    void join(std::size_t place) {
        bots_.resize(std::max(bots_.size(), place + 1));
        bots_[place] = std::make_unique<Bot>(server_, classes_, tally_);
        bots_[place]->step();
        epoll_event wanted{EPOLLIN, {.u64 = place}};
        epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, bots_[place]->descriptor(), &wanted);
    }

    /// Each bot runs when something arrives for it, and at the start for its timers.
    void run_for(Time duration) {
        for (const auto& bot : bots_) bot->step();
        std::array<epoll_event, 512> ready{};
        for (const Time end = net::now() + duration; net::now() < end;) {
            const int count = epoll_wait(epoll_.get(), ready.data(), ready.size(), 2);
            for (int i = 0; i < count; ++i) bots_[ready.at(i).data.u64]->step();
        }
    }

    /// In a minute a quarter of the bots are replaced, and one in fifty has an outage.
    void churn(Time elapsed) {
        const double bot_minutes =
            std::chrono::duration<double>(elapsed * bots_.size()).count() / 60;
        const std::size_t place = random_.below(bots_.size());
        if (!bots_[place]->is_playing()) return;
        if (random_.chance(bot_minutes / 4)) return join(place);
        if (random_.chance(bot_minutes / 50)) bots_[place]->begin_outage();
    }

    bool are_all(bool (Bot::*test)() const) const {
        return std::ranges::all_of(bots_, [&](const auto& bot) { return (*bot.*test)(); });
    }

    Time gap_percentile(double share) const {
        std::vector<std::uint64_t> sums(gap_steps);
        std::partial_sum(tally_.gaps.begin(), tally_.gaps.end(), sums.begin());
        const auto wanted = static_cast<std::uint64_t>(share * static_cast<double>(sums.back()));
        return gap_step * (std::ranges::lower_bound(sums, wanted) - sums.begin());
    }

private:
    const ConnectConfig& server_;
    const Classes& classes_;
    Tally tally_;
    test::Random random_{2};
    net::Descriptor epoll_{epoll_create1(EPOLL_CLOEXEC)};
    std::vector<std::unique_ptr<Bot>> bots_;
};

}  // namespace

void run_bots(const ConnectConfig& server, const Classes& classes, std::size_t count, Time duration,
              Board& board) {
    constexpr Time round = 50ms;
    Swarm swarm(server, classes, board);
    const auto run_until = [&](bool (Bot::*test)() const) {
        for (const Time end = net::now() + calm_length_max; net::now() < end;) {
            if (swarm.are_all(test)) return true;
            swarm.run_for(round);
        }
        return false;
    };
    for (std::size_t place = 0; place < count; ++place) {
        swarm.join(place);
        if (place % 5 == 4) swarm.run_for(round);
    }
    if (!run_until(&Bot::is_playing)) board.fault("not every bot joined");

    board.phase = Phase::storm;
    const Time end = net::now() + duration;
    for (int rounds = 0; net::now() < end; ++rounds) {
        if (rounds % 200 == 0) board.bots_heap = test::heap_in_use();
        swarm.run_for(round);
        swarm.churn(round);
    }
    board.frame_gap = swarm.gap_percentile(0.99);

    board.phase = Phase::calm;
    if (!run_until(&Bot::is_done))
        board.fault("in the calm, a bot never got all its echoes and exactly its view");
    board.phase = Phase::over;
}

}  // namespace ambit::soak

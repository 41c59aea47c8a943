#include "inspector/tick_meter.hpp"

#include <algorithm>
#include <utility>

namespace ambit::inspector {
namespace {

// Reading a record back costs far more than sending it, so a tick reads about this much at most.
constexpr std::uint64_t records_read_max = 4096, frames_read_max = 64;

}  // namespace

TickMeter::TickMeter(const server::Realm& realm, const server::Sessions& sessions,
                     std::function<Time()> clock)
    : realm_(&realm),
      sessions_(&sessions),
      clock_(std::move(clock)),
      workers_{{TrafficMeter(realm.schema)}},
      records_sent_(sessions.total_stats().records_sent) {}

Traffic TickMeter::take_traffic() {
    TrafficMeter& total = workers_.front().traffic;
    for (Worker& worker : std::span(workers_).subspan(1)) total.absorb(worker.traffic);
    return total.take();
}

Time TickMeter::lap() {
    const Time now = clock_();
    return now - std::exchange(lap_began_, now);
}

void TickMeter::begin_tick() {
    phases_ = {};
    lap();
}

void TickMeter::end_stage(server::TickStage stage) {
    using server::TickStage;
    const Time spent = lap();
    switch (stage) {
        case TickStage::sources: phases_[Phase::sources] = spent; break;
        case TickStage::grid: phases_[Phase::grid] = spent; break;
        case TickStage::migration: phases_[Phase::migration] = spent; break;
        case TickStage::colshapes: phases_[Phase::colshapes] = spent; break;
        case TickStage::commit: phases_[Phase::commit] = spent; break;
        case TickStage::turns: share_out_turns(spent); break;
        case TickStage::output: phases_[Phase::output] = spent; break;
    }
}

// Turns overlap, so the threads' own times only give each phase its share.
void TickMeter::share_out_turns(Time wall_time) {
    Time looking{};
    Time writing{};
    Time metering{};
    for (Worker& worker : workers_) {
        looking += std::exchange(worker.looking, {});
        writing += std::exchange(worker.writing, {});
        metering += std::exchange(worker.metering, {});
    }
    const Time total = std::max(Time(1), looking + writing + metering);
    phases_[Phase::interest] = wall_time * looking.count() / total.count();
    const Time own = wall_time * metering.count() / total.count();
    phases_[Phase::inspector] += own;
    phases_[Phase::encoding] = wall_time - phases_[Phase::interest] - own;
}

void TickMeter::begin_turns(std::uint32_t workers) {
    while (workers_.size() < workers) workers_.push_back({TrafficMeter(realm_->schema)});
    for (const auto& session : sessions_->all())
        grow_to(watches_, std::size_t{session->connection.index} + 1);
    const std::uint64_t records = sessions_->total_stats().records_sent;
    const std::uint64_t last_ticks = records - std::exchange(records_sent_, records);
    stride_ =
        1 + std::max(last_ticks / records_read_max, sessions_->all().size() / frames_read_max);
    phases_[Phase::inspector] += lap();
}

void TickMeter::begin_turn(const server::Session& session) {
    Watch& watch = watches_[session.connection.index];
    if (watch.connection != session.connection)
        watch = {.connection = session.connection, .backlog = TrafficMeter::backlog_of(session)};
    watch.turn_began = clock_();
}

void TickMeter::begin_look(const server::Session& session) {
    watches_[session.connection.index].look_began = clock_();
}

void TickMeter::end_look(const server::Session& session) {
    watches_[session.connection.index].look_ended = clock_();
}

void TickMeter::end_turn(const server::Session& session, const server::Workspace& workspace,
                         std::uint32_t worker) {
    const Time written = clock_();
    Watch& watch = watches_[session.connection.index];
    Worker& own = workers_[worker];
    own.looking += watch.look_ended - watch.look_began;
    own.writing += (watch.look_began - watch.turn_began) + (written - watch.look_ended);
    const Tick tick = realm_->last_tick;
    const bool sampled = (session.connection.index + tick) % stride_ == 0;
    own.traffic.add_turn(session, workspace, sampled, watch.backlog);
    own.metering += clock_() - written;
}

}  // namespace ambit::inspector

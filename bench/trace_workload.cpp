#include "trace_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ambit/server_config.hpp"
#include "trace/trace.hpp"

namespace ambit::bench {
namespace {

constexpr std::uint32_t observers = 16;
constexpr Tick ticks_max = 100'000;
constexpr std::uint32_t streamed_max = 16'384;
constexpr float coordinate_max_m = 100'000;

void pose(Body& body, const trace::Row& row) {
    const auto centimetres = [](float metres) {
        return static_cast<std::int32_t>(std::floor(metres * 100.0 + 0.5));
    };
    const double turns = row.yaw / (2 * std::numbers::pi);
    constexpr long yaw_steps = 1U << yaw_bits;
    body.x_cm = centimetres(row.position.x);
    body.y_cm = centimetres(row.position.y);
    body.z_cm = centimetres(row.position.z);
    body.yaw = static_cast<std::uint16_t>(std::lround((turns - std::floor(turns)) * yaw_steps) %
                                          yaw_steps);
}

struct Staging {
    trace::Trace trace;
    Body observer;
    WorkloadShape shape;
    Tick held_ticks = 0;
};

class Replay final : public Workload {
public:
    explicit Replay(std::shared_ptr<const Staging> staging)
        : staging_(std::move(staging)), bodies_(observers, staging_->observer) {
        bodies_.resize(observers + staging_->trace.walker_count(), Body{.health = 100});
    }

    WorkloadShape shape() const override { return staging_->shape; }
    std::span<const Body> bodies() const override { return bodies_; }

    void advance() override {
        const Tick frame = ticks_ - std::min(ticks_, staging_->held_ticks);
        ++ticks_;
        if (frame > 0) {
            for (const trace::Row& row : staging_->trace.frame(frame - 1)) {
                if (row.last) bodies_[observers + row.walker].alive = false;
            }
        }
        for (const trace::Row& row : staging_->trace.frame(frame)) {
            Body& body = bodies_[observers + row.walker];
            body.alive = true;
            pose(body, row);
        }
    }

private:
    std::shared_ptr<const Staging> staging_;
    std::vector<Body> bodies_;
    Tick ticks_ = 0;
};

std::uint32_t largest_crowd(const trace::Trace& trace) {
    std::uint32_t present = 0;
    std::uint32_t largest = 0;
    for (Tick tick = 0; tick < trace.tick_count(); ++tick) {
        const auto frame = trace.frame(tick);
        present += static_cast<std::uint32_t>(std::ranges::count_if(frame, &trace::Row::first));
        largest = std::max(largest, present);
        present -= static_cast<std::uint32_t>(std::ranges::count_if(frame, &trace::Row::last));
    }
    return largest;
}

bool inside_world(const trace::Row& row) {
    const Vec3 at = row.position;
    return std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= coordinate_max_m;
}

}  // namespace

Result<WorkloadFactory> load_trace_workload(const std::filesystem::path& path) {
    auto loaded = trace::load(path);
    if (!loaded) return loaded.error();
    const auto staging = std::make_shared<Staging>();
    const trace::Trace& trace = staging->trace = std::move(*loaded);
    const auto refuse = [&](std::string_view cause) {
        return Error{Errc::bad_config, fmt::format("{}: {}", path.string(), cause)};
    };
    if (trace.tick_count() > ticks_max) return refuse("it is longer than 100,000 ticks");
    if (!std::ranges::all_of(trace.rows, inside_world)) return refuse("it goes beyond 100 km");

    const auto [west, east] =
        std::ranges::minmax(trace.rows, {}, [](const trace::Row& row) { return row.position.x; });
    const auto [south, north] =
        std::ranges::minmax(trace.rows, {}, [](const trace::Row& row) { return row.position.y; });
    const float half_width = (east.position.x - west.position.x) / 2;
    const float half_height = (north.position.y - south.position.y) / 2;
    const float range_m = std::ceil(std::hypot(half_width, half_height)) + 1;
    if (range_m > distance_max) return refuse("no observer can see all of it");
    const std::uint32_t visible_max = observers + largest_crowd(trace);
    if (visible_max > streamed_max) return refuse("it has too many walkers at once");

    staging->observer = {.health = 100, .alive = true};
    pose(staging->observer,
         {.position = {west.position.x + half_width, south.position.y + half_height, 0}});
    const Tick warming = trace.tick_count() * warm_up_ticks / (warm_up_ticks + measured_ticks_min);
    staging->held_ticks = warm_up_ticks - std::min<Tick>(warming, warm_up_ticks);
    staging->shape = {
        observers, static_cast<std::uint32_t>(staging->held_ticks + trace.tick_count()),
        std::max(usual_range_cm, static_cast<std::int64_t>(range_m) * 100), visible_max};
    return WorkloadFactory([staging] { return std::make_unique<Replay>(staging); });
}

}  // namespace ambit::bench

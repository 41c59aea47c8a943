#include "load.hpp"

namespace ambit::bench {

Load run_load(Swarm& swarm, std::uint32_t ticks, const std::function<void(bool)>& run_tick) {
    constexpr double join_ms_max = 20'000;
    Load load{.bots = swarm.size(), .ticks = ticks, .joining = {}, .playing = {}, .lately = {}};
    const double start_ms = wall_ms();
    const Usage at_start = server_usage();
    while (swarm.joined() < swarm.size() && wall_ms() - start_ms < join_ms_max) run_tick(false);
    load.joining = server_usage().since(at_start);
    load.join_seconds = (wall_ms() - start_ms) / 1e3;
    load.joined = swarm.joined();

    for (std::uint32_t tick = 0; tick < warm_up_ticks; ++tick) run_tick(false);
    const double bots_cpu_ms = swarm.cpu_ms();
    const Usage when_warm = server_usage();
    swarm.set_measuring(true);
    for (std::uint32_t tick = taped_ticks(ticks); tick < ticks; ++tick) run_tick(true);
    const Usage before_tape = server_usage();
    for (std::uint32_t tick = 0; tick < taped_ticks(ticks); ++tick) run_tick(true);
    load.lately = server_usage().since(before_tape);
    swarm.set_measuring(false);
    load.playing = server_usage().since(when_warm);
    load.bots_cpu_ms = swarm.cpu_ms() - bots_cpu_ms;
    return load;
}

}  // namespace ambit::bench

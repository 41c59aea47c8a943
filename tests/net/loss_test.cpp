// What congestion control does to a game. Each test prints its rows of docs/transport.md.
#include <cstdio>

#include "net/bad_path.hpp"

namespace ambit::test {
namespace {

using namespace std::chrono_literals;

/// What the default `clientBytesPerSecond` allows in a tick.
constexpr std::size_t budget_bytes = 8700;

/// The mean of five runs of 20 s, but for the gap, which is the longest in any.
Outcome measure(const Weather& weather, std::size_t frame_bytes) {
    constexpr std::uint32_t runs = 5;
    Outcome mean;
    for (std::uint32_t seed = 1; seed <= runs; ++seed) {
        const Outcome run = BadPath(weather, seed).play(frame_bytes, 600);
        mean.arrived_share += run.arrived_share / runs;
        mean.uploads_arrived_share += run.uploads_arrived_share / runs;
        mean.packets_per_tick += run.packets_per_tick / runs;
        mean.bytes_per_second += run.bytes_per_second / runs;
        mean.gap_max = std::max(mean.gap_max, run.gap_max);
    }
    std::printf(
        "%2.0f%% loss, link %5zu B/s, frame %4zu B: %3.0f%% arrived, longest gap %5.2f s, "
        "%.2f packets a tick, %.0f B/s sent\n",
        weather.loss * 100, weather.bytes_per_second, frame_bytes, mean.arrived_share * 100,
        std::chrono::duration<double>(mean.gap_max).count(), mean.packets_per_tick,
        mean.bytes_per_second);
    return mean;
}

TEST(Loss, ACleanPathCarriesTheWholeBudget) {
    EXPECT_GT(measure({100ms}, budget_bytes).arrived_share, 0.95);
}

TEST(Loss, OneDatagramATickLosesLittleMoreThanThePathDrops) {
    for (const double loss : {0.05, 0.2}) {
        const Outcome outcome = measure({100ms, loss}, datagram_bytes_max);
        EXPECT_GT(outcome.arrived_share, 0.95 - loss);
        EXPECT_GT(outcome.uploads_arrived_share, 0.95 - loss);
        EXPECT_LT(outcome.packets_per_tick, 1.05);
    }
}

TEST(Loss, LargerFramesShrinkButKeepComing) {
    EXPECT_GT(measure({100ms, 0.05}, 2 * datagram_bytes_max).arrived_share, 0.8);
    EXPECT_GT(measure({100ms, 0.2}, 2 * datagram_bytes_max).arrived_share, 0.4);
}

TEST(Loss, LosingHalfOfEverythingDoesNotStopTheStream) {
    EXPECT_GT(measure({100ms, 0.5}, 300).arrived_share, 0.45);
    EXPECT_GT(measure({100ms, 0.5}, datagram_bytes_max).arrived_share, 0.2);
}

TEST(Loss, ASenderStillBacksOffToWhatTheLinkCarries) {
    for (const std::size_t link : {32'000U, 64'000U}) {
        const Outcome outcome = measure({100ms, 0, link}, budget_bytes);
        EXPECT_GT(outcome.bytes_per_second, 0.9 * link);
        EXPECT_LT(outcome.bytes_per_second, 1.3 * link);
    }
}

TEST(Loss, TheWindowGrowsAgainWhenThePathHeals) {
    BadPath path({100ms, 0.3}, 1);
    EXPECT_LT(path.play(budget_bytes, 300).arrived_share, 0.3);
    path.set_weather({100ms});
    path.play(budget_bytes, 300);
    EXPECT_GT(path.play(budget_bytes, 100).arrived_share, 0.95);
}

}  // namespace
}  // namespace ambit::test

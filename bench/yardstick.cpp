// Other engines were measured against this code with these compiler flags. Making the timed phases
// faster or slower would change the meaning of every published ratio.
#include "yardstick.hpp"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "clocks.hpp"

// The arithmetic is kept as it was measured, conversions and intrinsics included.
// NOLINTBEGIN
namespace ambit::bench {
namespace {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u32 ring_ticks = 16;
constexpr u32 ack_delay = 3;
constexpr u32 baseline_span = 2;
constexpr u32 total_ticks = 260;
constexpr float range = 300;

struct State {
    std::int32_t x, y;
    std::int16_t yaw;
    std::uint8_t health, state;
};
struct Mover {
    float x, y, heading, speed, turn;
};
struct Slot {
    u32 entity, since;
};
struct Memo {
    u64 bits;
    u32 length, key;
};

struct Writer {
    std::uint8_t* out;
    u64 pending = 0;
    u32 used = 0;

    /// At most 56 bits.
    void put(u64 bits, u32 count) {
        pending |= bits << used;
        used += count;
        std::memcpy(out, &pending, 8);
        out += used >> 3;
        pending = used >= 64 ? 0 : pending >> (used & ~7U);
        used &= 7;
    }
};

void golomb(u64& bits, u32& length, u32 value, u32 k) {
    const u32 v = value + (1U << k), top = 31 - std::countl_zero(v), zeros = top - k;
    bits |= (u64(1) << zeros | u64(v ^ (1U << top)) << (zeros + 1)) << length;
    length += zeros + 1 + top;
}
u32 zigzag(int v) { return u32(v) << 1 ^ u32(v >> 31); }
int wrap(int v) { return ((v + 512) & 1023) - 512; }

/// The residual of `c` against a line through the acknowledged states `b` and `a`.
inline void encode_record(Memo& m, State c, State a, State b, int age) {
    constexpr int span = baseline_span;
    golomb(m.bits, m.length, std::min(zigzag(c.x - a.x - (a.x - b.x) * age / span), 1000U), 1);
    golomb(m.bits, m.length, std::min(zigzag(c.y - a.y - (a.y - b.y) * age / span), 1000U), 1);
    golomb(m.bits, m.length, zigzag(wrap(c.yaw - a.yaw - wrap(a.yaw - b.yaw) * age / span)) & 127,
           0);
    m.length += 1 + (c.health != a.health) * 9 + (c.state != a.state) * 6;
}

class Yardstick {
public:
    explicit Yardstick(const Scenario& scenario)
        : players_(scenario.players),
          count_(scenario.players + scenario.others),
          side_(float(scenario.side_m)),
          cells_(int(side_ / range) + 1) {
        for (u32 e = 0; e < count_; e++) {
            const float pace = unit(), speed = pace < .5F ? 1.5F : pace < .8F ? 6.F : 25.F;
            movers_[e] = {unit() * side_, unit() * side_, unit() * 6.2831853F,
                          e < players_ || unit() < .25F ? speed : 0, 0};
        }
        for (u32 mask = 0; mask < packing_.size(); mask++) {
            packing_[mask] =
                _pext_u64(0x0706050403020100, _pdep_u64(mask, 0x0101010101010101) * 255);
        }
    }

    void make_up_motion(u32 tick) {
        for (Mover& m : movers_) {
            if (!m.speed) continue;
            if (unit() < 1 / 30.F) m.turn = unit() < .5F ? 0 : unit() * 3 - 1.5F;
            m.heading += m.turn / 30;
            m.x += cosf(m.heading) * m.speed / 30;
            m.y += sinf(m.heading) * m.speed / 30;
            if (m.x < 0 || m.x > side_) m.heading = 3.14159265F - m.heading;
            if (m.y < 0 || m.y > side_) m.heading = -m.heading;
            m.x = std::clamp(m.x, 0.F, side_);
            m.y = std::clamp(m.y, 0.F, side_);
        }
        for (u32 i = 0; i < count_ / 100; i++) {
            State& state = touch(tick);
            state.health = random_() % 101;
        }
        for (u32 i = 0; i < count_ / 200; i++) {
            State& state = touch(tick);
            state.state = random_() % 16;
        }
    }

    void apply(u32 tick) {
        const u32 n = count_;
        State* now = now_.data();
        u32* changed = changed_.data();
        const Mover* movers = movers_.data();
        for (u32 e = 0; e < n; e++) {
            const Mover& m = movers[e];
            if (!m.speed && tick != 1) continue;
            now[e].x = lrintf(m.x * 100);
            now[e].y = lrintf(m.y * 100);
            now[e].yaw = lrintf(m.heading * 162.9747F) & 1023;
            changed[e] = tick;
        }
        ring_[tick % ring_ticks] = now_;
    }

    void find_interest(u32 tick) {
        sort_into_cells();
        for (const u32 player : order_) update_view(views_[player], gather(player), tick);
    }

    void encode(u32 tick) {
        const u32 base = tick > ack_delay + 3 ? tick - 1 - ack_delay : 0;
        const State* newer = ring_[base % ring_ticks].data();
        const State* older = ring_[(base + ring_ticks - baseline_span) % ring_ticks].data();
        const State* now = now_.data();
        const u32* changed = changed_.data();
        u32* seen = seen_.data();
        Memo* memo = memo_.data();
        u64 bytes = 0, updates = 0;
        for (const u32 player : order_) {
            Writer w{packet_.data()};
            w.put(tick, 32);
            const std::vector<Slot>& view = views_[player];
            u32 count = 0, previous = 0;
            for (u32 i = 0; i < view.size(); i++) {
                seen[count] = i;
                count += (changed[view[i].entity] > base) | (view[i].since > base);
            }
            for (u32 k = 0; k < count; k++) {
                const Slot s = view[seen[k]];
                const u32 e = s.entity;
                u64 gap = 0;
                u32 gap_length = 0;
                golomb(gap, gap_length, seen[k] - previous, 0);
                previous = seen[k] + 1;
                w.put(gap, gap_length);
                updates += changed[e] == tick;
                if (s.since + baseline_span > base) {  // Absolute values, and the keyframe once.
                    w.put(u64(now[e].x) << 21 | now[e].y, 42);
                    w.put(now[e].yaw, 22);
                    if (s.since == tick) w.put(e, 49), w.put(e, 52), w.put(e, 52);
                    continue;
                }
                Memo& m = memo[e];
                if (m.key != tick) {
                    m = {0, 0, tick};
                    encode_record(m, now[e], newer[e], older[e], int(tick - base));
                }
                if (m.length > 56) w.put(0, m.length - 56);
                w.put(m.bits & ~0ULL >> 8, std::min(m.length, 56U));
            }
            bytes += w.out - packet_.data() + 1;
        }
        totals_ = bytes + updates;
    }

private:
    float unit() { return std::uniform_real_distribution<float>(0, 1)(random_); }

    State& touch(u32 tick) {
        const u32 e = random_() % count_;
        changed_[e] = tick;
        return now_[e];
    }

    void sort_into_cells() {
        const u32 n = count_, players = players_;
        const int cells = cells_;
        const Mover* movers = movers_.data();
        u32 *start = start_.data(), *cell_of = cell_of_.data(), *ids = ids_.data();
        std::fill(start_.begin(), start_.end(), 0);
        for (u32 e = 0; e < n; e++) {
            cell_of[e] = int(movers[e].y / range) * cells + int(movers[e].x / range);
            start[cell_of[e] + 2]++;
        }
        for (std::size_t c = 1; c < start_.size(); c++) start[c] += start[c - 1];
        for (u32 e = 0; e < n; e++) {
            const u32 i = start[cell_of[e] + 1]++;
            ids[i] = e;
            xs_[i] = movers[e].x;
            ys_[i] = movers[e].y;
        }
        for (u32 i = 0, k = 0; i < n; i++) {
            if (ids[i] < players) order_[k++] = ids[i];
        }
    }

    /// Puts the entities in range into `seen_`, and returns how many there are.
    u32 gather(u32 player) {
        const int cells = cells_, cx = cell_of_[player] % cells, cy = cell_of_[player] / cells;
        const __m256 px = _mm256_set1_ps(movers_[player].x), py = _mm256_set1_ps(movers_[player].y);
        const __m256 limit = _mm256_set1_ps(range * range);
        const float *xs = xs_.data(), *ys = ys_.data();
        const u32 *start = start_.data(), *ids = ids_.data();
        u32* seen = seen_.data();
        u32 count = 0;
        for (int y = std::max(cy - 1, 0); y <= std::min(cy + 1, cells - 1); y++) {
            const u32 end = start[y * cells + std::min(cx + 1, cells - 1) + 1];
            for (u32 i = start[y * cells + std::max(cx - 1, 0)]; i < end; i += 8) {
                const __m256 dx = _mm256_loadu_ps(&xs[i]) - px, dy = _mm256_loadu_ps(&ys[i]) - py;
                const __m256 near = _mm256_cmp_ps(dx * dx + dy * dy, limit, _CMP_LE_OQ);
                const u32 mask = _bzhi_u32(_mm256_movemask_ps(near), std::min(end - i, 8U));
                const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(packing_[mask]));
                const __m256i found = _mm256_loadu_si256((const __m256i*)&ids[i]);
                _mm256_storeu_si256((__m256i*)&seen[count],
                                    _mm256_permutevar8x32_epi32(found, lanes));
                count += std::popcount(mask);
            }
        }
        return count;
    }

    void update_view(std::vector<Slot>& view, u32 count, u32 tick) {
        const u32 epoch = epoch_ += 2;
        const u32* seen = seen_.data();
        u32* stamp = stamp_.data();
        u32 kept = 0;
        for (u32 i = 0; i < count; i++) stamp[seen[i]] = epoch;
        for (const Slot s : view) {
            view[kept] = s;
            kept += stamp[s.entity] == epoch;
            stamp[s.entity] = epoch + 1;
        }
        view.resize(kept);
        if (kept == count) return;
        for (u32 i = 0; i < count; i++) {
            if (stamp[seen[i]] == epoch) view.push_back({seen[i], tick});
        }
    }

    template <class T>
    std::vector<T> column(std::size_t spare = 0) const {
        return std::vector<T>(count_ + spare);
    }

    u32 players_, count_;
    float side_;
    int cells_;
    u32 epoch_ = 0;
    std::mt19937 random_{1};
    std::vector<Mover> movers_ = column<Mover>();
    std::vector<State> now_ = column<State>();
    std::vector<std::vector<State>> ring_{ring_ticks, now_};
    std::vector<u32> changed_ = column<u32>();
    std::vector<Memo> memo_ = column<Memo>();
    std::vector<u32> start_ = std::vector<u32>(cells_ * cells_ + 2);
    std::vector<u32> ids_ = column<u32>(8), cell_of_ = column<u32>(), stamp_ = column<u32>();
    std::vector<u32> seen_ = column<u32>(8), order_ = std::vector<u32>(players_);
    std::vector<float> xs_ = column<float>(8), ys_ = column<float>(8);
    std::vector<std::vector<Slot>> views_{players_};
    std::vector<std::uint8_t> packet_ = std::vector<std::uint8_t>(1 << 20);
    std::array<u64, 256> packing_{};
    volatile u64 totals_ = 0;  ///< Keeps the counting from being optimised away.
};

}  // namespace

double yardstick_tick_ms(const Scenario& scenario) {
    Yardstick yardstick(scenario);
    std::vector<double> apply, interest, encode;
    for (u32 tick = 1; tick <= total_ticks; tick++) {
        yardstick.make_up_motion(tick);
        const double started = thread_cpu_ms();
        yardstick.apply(tick);
        const double applied = thread_cpu_ms();
        yardstick.find_interest(tick);
        const double found = thread_cpu_ms();
        yardstick.encode(tick);
        const double encoded = thread_cpu_ms();
        if (tick <= warm_up_ticks) continue;
        apply.push_back(applied - started);
        interest.push_back(found - applied);
        encode.push_back(encoded - found);
    }
    return median(apply) + median(interest) + median(encode);
}

}  // namespace ambit::bench
// NOLINTEND

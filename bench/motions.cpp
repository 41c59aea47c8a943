#include "motions.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "actor_class.hpp"
#include "random.hpp"

namespace ambit::bench {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr std::uint32_t observers = 16;
constexpr std::uint32_t movers = 200;
constexpr std::uint32_t measured_seconds = 5;
constexpr double square_m = 200;
/// Nothing gets this far, even in millimetres, but an observer that has yet to arrive.
constexpr std::int32_t range_steps = 1'000'000;

class Movers final : public Workload {
public:
    Movers(const Motion& motion, std::uint64_t seed)
        : motion_(motion),
          seconds_(1.0 / motion.form.ticks_per_second),
          random_(seed),
          bodies_(observers, Body{.x_cm = motion.shuffled ? 3 * range_steps : 0, .alive = true}) {
        for (std::uint32_t i = 0; i < (motion.shuffled ? 4 * movers : movers); ++i) {
            Mover mover{random_.unit() * square_m, random_.unit() * square_m,
                        random_.unit() * full_turn};
            const double pace = random_.unit();
            mover.cruise = pace < 0.5 ? 1.5 : 6;
            if (pace >= 0.8) mover.cruise = 25;
            mover.cruise *= motion.speed_factor;
            if (motion.shuffled && random_.below(4) != 0) mover.cruise = 0;
            mover.speed = mover.cruise;
            decide(mover);
            movers_.push_back(mover);
            bodies_.push_back({.alive = !motion.shuffled || random_.below(2) == 0});
        }
    }

    WorkloadShape shape() const override {
        return {.players = observers,
                .ticks = warm_up_ticks + measured_seconds * motion_.form.ticks_per_second,
                .range_cm = range_steps,
                .visible_max = static_cast<std::uint32_t>(bodies_.size()),
                .form = motion_.form};
    }
    std::span<const Body> bodies() const override { return bodies_; }

    void advance() override {
        ++ticks_;
        for (std::size_t i = 0; i < movers_.size(); ++i) {
            if (movers_[i].cruise > 0) move(movers_[i]);
            pose(bodies_[observers + i], movers_[i]);
        }
        if (motion_.shuffled) shuffle();
    }

private:
    struct Mover {
        double x = 0, y = 0, heading = 0, z = 0;
        double cruise = 0, speed = 0, climb = 0, turn = 0;
        /// What it last decided on.
        double steering = 0, thrust = 0;
    };

    double between(double low, double high) { return low + random_.unit() * (high - low); }
    bool once_a_second() { return random_.unit() < seconds_; }

    void decide(Mover& mover) {
        mover.steering = random_.below(2) == 0 ? 0 : between(-1.5, 1.5);
        if (motion_.gait == Gait::driving) mover.thrust = between(-5, 5);
        if (motion_.gait == Gait::stop_and_go) mover.speed = mover.cruise * random_.below(2);
    }

    void move(Mover& mover) {
        if (once_a_second()) decide(mover);
        const double response = motion_.gait == Gait::driving ? 3 * seconds_ : 1;
        mover.turn += (mover.steering - mover.turn) * response;
        mover.speed = std::max(0.0, mover.speed + mover.thrust * seconds_);
        if (mover.speed > 0) mover.heading += mover.turn * seconds_;
        mover.x += std::cos(mover.heading) * mover.speed * seconds_;
        mover.y += std::sin(mover.heading) * mover.speed * seconds_;
        if (motion_.gait != Gait::jumping) return;
        if (mover.z == 0) mover.climb = once_a_second() ? 5 : 0;
        mover.climb -= 9.81 * seconds_;
        mover.z = std::max(0.0, mover.z + mover.climb * seconds_);
    }

    void pose(Body& body, const Mover& mover) {
        const Form& form = motion_.form;
        const auto noise = [&](double most) {
            return motion_.gait == Gait::jittering ? between(-most, most) : 0;
        };
        const auto steps = [&](double metres) {
            return static_cast<std::int32_t>(std::lround(metres * form.steps_per_metre));
        };
        body.x_cm = steps(mover.x + noise(0.05));
        body.y_cm = steps(mover.y + noise(0.05));
        body.z_cm = steps(mover.z);
        const double turns = mover.heading / full_turn + noise(2.0 / 360);
        const long codes = 1L << form.angle_bits;
        if (form.tumbles) {
            body.rotation = quantised({0, 0, static_cast<float>(std::sin(mover.heading / 2)),
                                       static_cast<float>(std::cos(mover.heading / 2))});
        } else {
            body.yaw = static_cast<std::uint16_t>(std::lround(turns * static_cast<double>(codes)) &
                                                  (codes - 1));
        }
        // A clock in milliseconds.
        if (form.counts) body.count = ticks_ * 1000 / form.ticks_per_second;
    }

    void shuffle() {
        if (ticks_ % 2 == 0 && ticks_ / 2 <= observers) bodies_[ticks_ / 2 - 1].x_cm = 0;
        // Until the observers have come, as many come and go in a second as later in a minute.
        const double lifetime_seconds = ticks_ <= 2 * observers ? 1 : 60;
        for (Body& body : std::span(bodies_).subspan(observers)) {
            if (random_.unit() < seconds_ / lifetime_seconds) body.alive = !body.alive;
        }
    }

    Motion motion_;
    double seconds_;
    Random random_;
    std::uint32_t ticks_ = 0;
    std::vector<Body> bodies_;
    std::vector<Mover> movers_;
};

}  // namespace

const Motion* find_motion(std::string_view name) {
    const auto* found = std::ranges::find(motions, name, &Motion::name);
    return found == motions.end() ? nullptr : found;
}

std::unique_ptr<Workload> generate(const Motion& motion, std::uint64_t seed) {
    return std::make_unique<Movers>(motion, seed);
}

}  // namespace ambit::bench

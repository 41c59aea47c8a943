#include "scenario.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "random.hpp"

namespace ambit::bench {
namespace {

using std::numbers::pi;

/// About twice what the densest scenario shows an observer, so it never binds.
constexpr std::uint32_t visible_max = 2048;

/// A budget paces the joins, which then take up the first of the measured ticks too.
constexpr std::uint32_t limited_ticks = 450;

std::int32_t centimetres(double metres) {
    return static_cast<std::int32_t>(std::lround(metres * 100));
}

std::uint16_t yaw_code(double radians) {
    return static_cast<std::uint16_t>(std::lround(radians / (2 * pi) * 1024) & 1023);
}

/// The order of the random draws defines the workload that other engines were measured on.
class Wanderers final : public Workload {
public:
    Wanderers(const Scenario& scenario, std::uint64_t seed)
        : scenario_(scenario), seed_(seed), side_(scenario.side_m), random_(seed) {
        for (std::uint32_t i = 0; i < scenario.players + scenario.others; ++i) {
            add(i < scenario.players || (i - scenario.players) % 4 == 0);
        }
    }

    WorkloadShape shape() const override {
        return {
            .players = scenario_.players,
            .ticks = warm_up_ticks + (scenario_.limits.any() ? limited_ticks : measured_ticks_min),
            .visible_max = visible_max,
            .variant = scenario_.variant,
            .vehicles = scenario_.vehicles,
            .virtuals = scenario_.virtuals,
            .side_m = scenario_.side_m,
            .seed = seed_,
            .limits = scenario_.limits};
    }
    std::span<const Body> bodies() const override { return bodies_; }

    void advance() override {
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            Body& body = bodies_[i];
            if (courses_[i].speed > 0) {
                steer(courses_[i]);
                place(body, courses_[i]);
            }
            if (random_.unit() < 0.01) body.health = another(body.health, 101);
            if (random_.unit() < 0.005) body.state = another(body.state, 16);
        }
    }

private:
    struct Course {
        double x = 0, y = 0, heading = 0, speed = 0, turn = 0;
    };

    static void place(Body& body, const Course& course) {
        body.x_cm = centimetres(course.x);
        body.y_cm = centimetres(course.y);
        body.yaw = yaw_code(course.heading);
    }

    void add(bool moves) {
        Course course{random_.unit() * side_, random_.unit() * side_, random_.unit() * 2 * pi};
        if (moves) {
            const double pace = random_.unit();
            course.speed = 25;
            if (pace < 0.8) course.speed = pace < 0.5 ? 1.5 : 6;
            course.turn = draw_turn();
        }
        Body body{.alive = true};
        place(body, course);
        body.z_cm = centimetres(random_.unit() * 50);
        body.health = static_cast<std::uint8_t>(random_.below(101));
        body.state = static_cast<std::uint8_t>(random_.below(16));
        body.model = static_cast<std::uint16_t>(random_.below(65536));
        courses_.push_back(course);
        bodies_.push_back(body);
    }

    void steer(Course& course) {
        constexpr double seconds = 1.0 / tick_rate;
        if (random_.unit() < seconds) course.turn = draw_turn();
        course.heading += course.turn * seconds;
        course.x += std::cos(course.heading) * course.speed * seconds;
        course.y += std::sin(course.heading) * course.speed * seconds;
        if (bounce(course.x)) course.heading = pi - course.heading;
        if (bounce(course.y)) course.heading = -course.heading;
    }

    bool bounce(double& coordinate) const {
        if (coordinate >= 0 && coordinate <= side_) return false;
        coordinate = coordinate < 0 ? -coordinate : 2 * side_ - coordinate;
        return true;
    }

    double draw_turn() { return random_.unit() < 0.5 ? 0 : random_.unit() * 3 - 1.5; }

    std::uint8_t another(int value, int values) {
        return static_cast<std::uint8_t>((value + 1 + random_.below(values - 1)) % values);
    }

    Scenario scenario_;
    std::uint64_t seed_;
    double side_;
    Random random_;
    std::vector<Course> courses_;
    std::vector<Body> bodies_;
};

}  // namespace

const Scenario* find_scenario(std::string_view name) {
    const auto* found = std::ranges::find(scenarios, name, &Scenario::name);
    return found == scenarios.end() ? nullptr : found;
}

Scenario shrunk(Scenario scenario, std::uint32_t divisor) {
    scenario.players /= divisor;
    scenario.others /= divisor;
    scenario.vehicles /= divisor;
    scenario.virtuals /= divisor;
    scenario.side_m = static_cast<std::uint32_t>(std::lround(scenario.side_m / std::sqrt(divisor)));
    return scenario;
}

std::unique_ptr<Workload> generate(const Scenario& scenario, std::uint64_t seed) {
    return std::make_unique<Wanderers>(scenario, seed);
}

}  // namespace ambit::bench

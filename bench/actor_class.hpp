// The one class of the benchmark, declared at run time as a game would.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ambit/schema.hpp"
#include "workload.hpp"

namespace ambit::bench {

struct ActorClass {
    static constexpr std::string_view class_name = "actor";
    static ActorClass declare();

    Schema schema;
    ClassId id;
    Field<Vec3> position;
    Field<float> yaw;
    Field<std::int64_t> health, state, model;
    Field<std::string_view> name;
};

/// A body's field values, in the units of the API.
Vec3 position_of(const Body& body);
float yaw_of(const Body& body);

/// "ent_" and the body's number in eight digits.
class ActorName {
public:
    explicit ActorName(std::uint32_t body);
    std::string_view text() const { return {letters_.data(), letters_.size()}; }

private:
    std::array<char, 12> letters_{};
};

}  // namespace ambit::bench

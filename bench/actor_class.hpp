// The benchmark's main class and its schema, declared at run time as a game would.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "ambit/schema.hpp"
#include "inventory.hpp"
#include "traffic.hpp"
#include "workload.hpp"

namespace ambit::bench {

struct ActorClass {
    static constexpr std::string_view class_name = "actor";
    static ActorClass declare(const WorkloadShape& shape = {});

    Schema schema;
    ClassId id;
    Field<Vec3> position;
    Field<float> yaw;
    Field<std::int64_t> health, state, model;
    Field<std::string_view> name;
    /// Each is null in the other scenarios.
    std::shared_ptr<const Inventory> inventory;
    std::shared_ptr<const Traffic> traffic;
    /// It says which of these two, and of `yaw`, the class has.
    Form form;
    Field<Quat> rotation;
    Field<std::int64_t> count;
};

/// A body's field values, in the units of the API.
Vec3 position_of(const Body& body, const Form& form = {});
float yaw_of(const Body& body, const Form& form = {});
/// A body that has nothing but this position.
Body body_at(Vec3 position, const Form& form = {});
/// What a client reads after this is written.
Quat quantised(Quat rotation);

/// "ent_" and the body's number in eight digits.
class ActorName {
public:
    explicit ActorName(std::uint32_t body);
    std::string_view text() const { return {letters_.data(), letters_.size()}; }

private:
    std::array<char, 12> letters_{};
};

}  // namespace ambit::bench

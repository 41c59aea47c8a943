// A testbed with one class of each kind that the inspector tells apart.
#pragma once

#include <gmock/gmock.h>

#include "ambit/schema_builder.hpp"
#include "inspector/inspection.hpp"
#include "support/failure.hpp"
#include "support/printing.hpp"
#include "support/testbed.hpp"

namespace ambit::test {

using std::chrono::milliseconds;
using std::chrono::seconds;

/// Each class with a position has it as its first field.
struct Stalls {
    /// Version 1 lacks the crate's `weight`.
    explicit Stalls(std::uint32_t version = 2);

    ClassId player, cart, crate, coin, notice;
    Field<std::int64_t> mood;  ///< The crate's, like all that follow.
    Field<float> secret;       ///< Only for its owner.
    Field<std::string_view> story;
    Field<Collection<Record<std::int64_t, std::string_view>>> contents;
    Field<float> weight;
    Schema schema;

private:
    Schema declare(std::uint32_t version);
};

class Fair : public Stalls, public Testbed {
public:
    explicit Fair(ServerConfig config = {}, std::uint64_t seed = 1);

    Peer& join(Vec3 place = {}, std::uint32_t version = 2);
    EntityId spawn(ClassId class_id, Vec3 place = {});
    void move(EntityId entity, Vec3 place);
    Vec3 place_of(EntityId entity) const;

    Inspection inspection{server};
};

}  // namespace ambit::test

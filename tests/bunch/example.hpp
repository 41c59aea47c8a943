// The format's worked example, and ways to code a bunch in one expression.
#pragma once

#include <utility>
#include <vector>

#include "ambit/bunch.hpp"
#include "ambit/schema_builder.hpp"
#include "bunch/conformance/hex.hpp"

namespace ambit::bunch {

using conformance::hex;
using conformance::unhex;

inline constexpr std::uint32_t alive = 0, health = 1, items = 2;
inline constexpr const char* full_hex =
    "0000002a80ccd045a0fd27459509dec887e624f77280000000fe40000000";
inline constexpr const char* health_hex = "0000002a0100a920";
inline constexpr const char* item_hex = "0000002a56010110001030101c8000";

inline Schema example_schema() {
    SchemaBuilder builder;
    ClassBuilder thing = builder.add_class("thing");
    thing.boolean("alive");
    thing.integer("health", 0, 100, {.authority = Authority::client_owned});
    thing.collection("items", codec::integer("item", 0, 255), 4,
                     {.condition = Condition::owner_only});
    return builder.build().value();
}

inline WireSchema example() { return WireSchema::of(example_schema(), {}).value(); }

inline WireSchema schema_with(std::vector<WireCodec> codecs) {
    return WireSchema::create({}, 1, std::move(codecs)).value();
}

inline Buffer encoded(const WireSchema& schema, const Bunch& bunch) {
    Buffer body;
    encode(schema, bunch, body).check();
    return body;
}

inline Bunch decoded(const WireSchema& schema, Bytes body) {
    Bunch bunch;
    decode(schema, body, bunch).check();
    return bunch;
}

}  // namespace ambit::bunch

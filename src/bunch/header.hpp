// What comes before a bunch's mask:
//
//   | object_id u32 | 1 | result_id varint | schema_hash 16 x u8 | layout_version u32 |    full
//   | object_id u32 | 0 | result_id varint | base_id varint |                              delta
#pragma once

#include "ambit/bunch.hpp"
#include "bunch/body.hpp"

namespace ambit::bunch {

/// A header, with the identity of the schema that it claims.
struct Preamble {
    Header header;
    Digest hash{};  ///< This and the version: of a full bunch.
    std::uint32_t layout_version = 0;

    bool suits(const WireSchema& schema) const {
        return !header.is_full ||
               (hash == schema.hash() && layout_version == schema.layout_version());
    }
};

inline bool has_tokens(const Header& header) {
    return header.result_id != 0 && (header.is_full || header.base_id != 0);
}

void write_preamble(const Preamble& preamble, BodyWriter& out);
Preamble read_preamble(BodyReader& in);

}  // namespace ambit::bunch

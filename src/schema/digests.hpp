// The two digests that the handshake compares. Both need a legal class.
#pragma once

#include "ambit/schema.hpp"

namespace ambit::schema {

Digest schema_hash_of(const ClassInfo& info);
Digest codec_digest_of(const ClassInfo& info);

}  // namespace ambit::schema

#include "schema/preimage.hpp"

#include <blake3.h>

namespace ambit::schema {

std::uint64_t Preimage::fnv1a() const {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes_) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
    return hash;
}

Digest Preimage::blake3_128() const {
    blake3_hasher hasher;
    blake3_hasher_init(&hasher);
    blake3_hasher_update(&hasher, bytes_.data(), bytes_.size());
    Digest digest{};
    blake3_hasher_finalize(&hasher, digest.data(), digest.size());
    return digest;
}

}  // namespace ambit::schema

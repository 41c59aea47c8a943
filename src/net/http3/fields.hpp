// Header fields in QPACK (RFC 9204), with no dynamic table. Only its source file names nghttp3.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "net/http3/framing.hpp"

namespace ambit::net::http3 {

/// For the fields of one request, both as they travel and as HTTP/3 counts them once decoded.
inline constexpr std::size_t fields_bytes_max = std::size_t{16} << 10U;

struct Field {
    std::string name;
    std::string value;
    bool operator==(const Field&) const = default;
};

/// The payload of a HEADERS frame.
Buffer encode_fields(const std::vector<Field>& fields);
/// Nothing if it does not decode, needs a dynamic table, or comes to more than `fields_bytes_max`.
std::optional<std::vector<Field>> decode_fields(Bytes payload);

}  // namespace ambit::net::http3

// Reads the golden vectors, and spells results the way they do.
#pragma once

#include <absl/strings/escaping.h>

#include <cstdint>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "support/shared_files.hpp"
#include "wire/text.hpp"

namespace ambit::test {

using Json = nlohmann::json;

/// Nothing if the file is missing, as with `shared_file`.
inline std::optional<Json> read_vectors(const std::string& name) {
    const auto path = shared_file("vectors/" + name);
    if (!path) return std::nullopt;
    return std::make_optional(Json::parse(std::ifstream(*path)));
}

inline std::string hex(Bytes bytes) {
    return absl::BytesToHexString(std::string(wire::text_of(bytes)));
}

}  // namespace ambit::test

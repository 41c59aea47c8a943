// MessagePack, one token at a time. A list or an object is only its header here, so nothing
// recurses and nothing is allocated from a claimed length.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ambit/data.hpp"

namespace ambit::wire {

struct Token {
    Data::Kind kind = Data::Kind::null;
    /// An integer, a bool, or how many items or members follow.
    std::int64_t number = 0;
    double real = 0;
    std::string_view body{};  ///< Of text or bytes.
    EntityId entity{};

    /// How many values belong directly to this one, keys included.
    std::uint64_t children() const {
        if (kind == Data::Kind::list) return static_cast<std::uint64_t>(number);
        return kind == Data::Kind::object ? 2 * static_cast<std::uint64_t>(number) : 0;
    }
};

/// Appends the shortest encoding. A null entity is written as null.
void pack(std::string& packed, const Token& token);

/// False only if no entity is in these bytes. Much faster than reading them.
bool may_hold_entity(std::string_view packed);

/// Takes any bytes. After a failure every token is null.
class TokenReader {
public:
    explicit TokenReader(std::string_view packed) : rest_(packed) {}

    Token next();
    /// Passes over one whole value, and gives its bytes.
    std::string_view next_value();

    bool ok() const { return ok_; }
    std::string_view rest() const { return rest_; }

private:
    std::string_view rest_;
    bool ok_ = true;
};

}  // namespace ambit::wire

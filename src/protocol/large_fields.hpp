// The reliable messages that carry long strings and bytes. Each ends with the values themselves,
// from the next whole byte.
//
//   large_fields  from the server: slot, visit, class, tick, and each field's number and length
//   large_update  from the client: class, id, epoch, and one field's number and length
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"
#include "protocol/message_stream.hpp"

namespace ambit::protocol {

/// The most that either message holds besides its values.
inline constexpr std::size_t large_header_bytes_max = 64 + 8 * fields_max;

struct LargeValue {
    const store::FieldLayout* field = nullptr;
    std::string_view bytes;
};

/// The first of a visit gives the entity's large fields in full, leaving out only empty ones.
struct LargeFields {
    Slot slot = 0;
    std::uint32_t visit = 0;
    const store::ClassLayout* layout = nullptr;
    Tick tick = 0;
    std::vector<LargeValue> values;
};

struct LargeUpdate {
    const store::ClassLayout* layout = nullptr;
    EntityId entity;
    std::uint32_t epoch = 0;
    LargeValue value;
};

void put_large_fields(Outbox& outbox, const LargeFields& message, std::size_t class_count);
void put_large_update(Outbox& outbox, const LargeUpdate& message, std::size_t class_number,
                      std::size_t class_count);

/// These check a message's form, and not whether its values are legal. The values view `body`.
std::optional<LargeFields> get_large_fields(Bytes body, Classes classes);
std::optional<LargeUpdate> get_large_update(Bytes body, Classes classes);

}  // namespace ambit::protocol

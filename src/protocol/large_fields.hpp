// The reliable messages that carry long text, collections as item lists, and stream-synced
// metadata. Each ends with the values themselves, from the next whole byte.
//
//   large_fields  from the server: slot, visit, whether it is the visit's first, class, tick and
//                 epoch; a virtual entity's group and radius; whether the metadata is whole, and
//                 its length; each field's number and length
//   large_update  from the client: class, id, epoch, and one field's number and length
//
// Metadata is a run of keys, each with its value or none, as `body.hpp` writes them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ambit/messages.hpp"
#include "ambit/virtual_entities.hpp"
#include "protocol/field_codes.hpp"
#include "protocol/ledger.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/upload.hpp"

namespace ambit::protocol {

/// The most that either message holds besides its values.
inline constexpr std::size_t large_header_bytes_max = 96 + 8 * fields_max;

/// The schema's limit on text and collections, and that on metadata, keep the server's message
/// below this.
inline constexpr std::size_t large_fields_bytes_max = 4 * text_bytes_max + 2 * meta_bytes_max;

/// A client paces its large updates to this, so that no queue grows.
inline constexpr double large_upload_bytes_per_second = 256 * 1024;

struct LargeValue {
    const store::FieldLayout* field = nullptr;
    std::string_view bytes;
};

/// The first of a visit gives the entity's large fields in full, leaving out only empty ones.
struct LargeFields {
    Slot slot = 0;
    std::uint32_t visit = 0;
    bool first = true;
    const store::ClassLayout* layout = nullptr;
    Tick tick = 0;
    /// For an owner that may edit a collection, the epoch that this brings it up to; otherwise 0.
    std::uint32_t epoch = 0;
    std::vector<LargeValue> values;
    /// For a virtual entity. The radius travels only if it is not the group's.
    GroupId group{};
    std::optional<float> radius{};
    /// With `meta_is_whole`, any key that is not listed is gone.
    std::string_view meta{};
    bool meta_is_whole = false;
};

/// The longest that a large field's bytes can be.
std::size_t large_value_bytes_max(const store::FieldLayout& field);

void put_large_fields(Outbox& outbox, const LargeFields& message, std::size_t class_count);
void put_large_update(Outbox& outbox, const UpdateTarget& target, const LargeValue& value);

/// These check a message's form, and not whether its values are legal. The first one's values view
/// `body`.
std::optional<LargeFields> get_large_fields(Bytes body, Classes classes);
bool get_large_update(Bytes body, Classes classes, Proposal& proposal);

}  // namespace ambit::protocol

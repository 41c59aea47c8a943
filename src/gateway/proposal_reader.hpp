// Reads a client's bunch straight into codes, so that the server stores the very codes it was sent.
#pragma once

#include <vector>

#include "bunch/body.hpp"
#include "gateway/object_ids.hpp"
#include "protocol/proposal.hpp"

namespace ambit::gateway {

class ProposalReader {
public:
    explicit ProposalReader(const ObjectIds& ids) : ids_(&ids) {}

    /// Empties the proposal, for a bunch of this many bytes.
    void begin(const store::ClassLayout& layout, EntityId entity, std::size_t bytes);
    /// Reads all that follows the header of a bunch whose mask has the class's first `field_count`
    /// fields. Codes above their range are left for the validator to refuse.
    Status read(bunch::BodyReader& in, std::size_t field_count);
    /// After a failure, it has no values, and its `fields` are as much of the mask as was read.
    const protocol::Proposal& proposal() const { return proposal_; }

private:
    Status read_items(bunch::BodyReader& in, const store::FieldLayout& field);
    /// `value` is `field`, its item, or a member of either.
    Status read_value(bunch::BodyReader& in, const store::FieldLayout& field,
                      const store::FieldLayout& value, store::Row row);
    Status store_value(const store::FieldLayout& field, const store::FieldLayout& value,
                       store::Row row, const Value& sent) const;

    const ObjectIds* ids_;
    protocol::Proposal proposal_;
    bunch::Buffer text_, record_;
    std::vector<ItemId> item_ids_;
};

}  // namespace ambit::gateway

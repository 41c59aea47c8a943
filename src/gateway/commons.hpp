#pragma once

#include <vector>

#include "ambit/bunch_frames.hpp"
#include "gateway/bunch_writer.hpp"
#include "gateway/object_ids.hpp"
#include "gateway/proposal_reader.hpp"

namespace ambit::gateway {

/// What all of one gateway's connections share: the ids, and memory that they use in turn.
struct Commons {
    explicit Commons(const store::Store& store) : ids(store), reader(ids), writer(ids) {}
    Commons(const Commons&) = delete;
    Commons& operator=(const Commons&) = delete;

    ObjectIds ids;
    ProposalReader reader;
    BunchWriter writer;
    Plan plan;
    std::vector<bunch::Ack> acks;
};

}  // namespace ambit::gateway

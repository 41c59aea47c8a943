#pragma once

#include <vector>

#include "ambit/bunch_frames.hpp"
#include "gateway/bunch_writer.hpp"
#include "gateway/object_ids.hpp"
#include "gateway/proposal_reader.hpp"
#include "server/allowance.hpp"
#include "server/realm.hpp"

namespace ambit::gateway {

/// What all of one gateway's connections share: the ids, and memory that they use in turn.
struct Commons {
    explicit Commons(const server::Realm& realm)
        : ids(realm.world.store()),
          rates(realm.layouts, realm.config.tick_rate),
          tick_rate(realm.config.tick_rate),
          reader(ids),
          writer(ids) {}
    Commons(const Commons&) = delete;
    Commons& operator=(const Commons&) = delete;

    ObjectIds ids;
    server::Rates rates;
    std::uint32_t tick_rate;
    ProposalReader reader;
    BunchWriter writer;
    Plan plan;
    std::vector<bunch::Ack> acks;
};

}  // namespace ambit::gateway

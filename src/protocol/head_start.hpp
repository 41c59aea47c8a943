// Most of a delta's cost is in its first group of lanes. That can be coded for eight entities at
// once, which is several times as fast as one by one and gives the same bits.
#pragma once

#include <cstdint>
#include <span>

#include "protocol/prediction.hpp"
#include "store/store.hpp"

namespace ambit::protocol {

/// What a delta is made from.
struct Material {
    store::Snapshot now;
    /// The oldest is null if it is forgotten, and then there can be no delta.
    BaselineRows rows;
};

/// The residuals of a delta's first group.
struct HeadStart {
    std::uint32_t bits = 0;
    /// 0 if they have not been worked out.
    std::uint16_t length = 0;
    /// The group has surprises to go before them.
    bool surprises = false;
    /// They have been worked out, and it has none.
    bool is_plain = false;
};

/// Gives one for each material. It gains most where neighbours are of the same class.
void make_head_starts(std::span<const Material> materials, const Predictor& predictor,
                      HeadStart* head_starts);
/// The same where each has its own baselines.
void make_head_starts(std::span<const Material> materials, const Baselines* baselines,
                      HeadStart* head_starts);

}  // namespace ambit::protocol

// Predicts a quaternion. Its lanes leave out the largest component and make that positive, so they
// jump whenever another becomes the largest. Here all four components are restored and carried on
// along a great circle, which is what a steady spin follows.
#pragma once

#include "protocol/prediction.hpp"

namespace ambit::protocol {

/// From a quaternion's lanes to the codes of x, y, z and w, with 0 for the largest; and back.
Lanes spread_components(Lanes lanes);
Lanes gather_components(Lanes components, Word largest);

class Spin {
public:
    /// It takes the baselines' lanes, whose components have `bits` each.
    Spin(const Predictor& predictor, Lanes newest, Lanes middle, Lanes oldest, unsigned bits);

    /// The component that will probably be the largest.
    Word largest() const;
    /// Of the codes of x, y, z and w, if this one is the largest. It does not count as moving.
    Trend<Lanes> trend(Word largest) const;

private:
    /// Its `newest` counts from the code for zero.
    Trend<Lanes> trend_;
    Word zero_;
};

}  // namespace ambit::protocol

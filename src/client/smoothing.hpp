// Hides a jump in what is drawn: the difference is added back, and then fades.
#pragma once

#include <array>
#include <vector>

#include "store/layout.hpp"

namespace ambit::client {

class Smoothing {
public:
    explicit Smoothing(const store::ClassLayout& layout) : offsets_(layout.fields.size()) {}

    /// These two are for real-valued fields.
    void absorb(const store::FieldLayout& field, const Value& before, const Value& after);
    Value apply(const store::FieldLayout& field, const Value& value) const;
    /// Keeps this share of every difference.
    void fade(double share);

private:
    using Parts = std::array<float, 4>;

    /// By field.
    std::vector<Parts> offsets_;
};

}  // namespace ambit::client

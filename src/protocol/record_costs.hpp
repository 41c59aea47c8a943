// Reads records in order to learn how many of their bits each field took.
#pragma once

#include <cstdint>
#include <span>

#include "protocol/record.hpp"

namespace ambit::protocol {

class CostReader : public BitReader {
public:
    /// It adds to `costs`, which has bits for each of the class's fields and then for the standing.
    CostReader(const BitReader& in, std::span<std::uint64_t> costs)
        : BitReader(in), costs_(costs) {}

    /// What it has read since bit `start` was this field's.
    void charge(std::size_t field, std::size_t start) {
        costs_[field] += bits() - start;
        charged_ += bits() - start;
    }
    /// The rest of what it has read says what kind of record it is, and which fields it has.
    std::size_t charged() const { return charged_; }

private:
    std::span<std::uint64_t> costs_;
    std::size_t charged_ = 0;
};

/// The very readers of `record.hpp`.
void get_delta(CostReader& in, const store::ClassLayout& layout, RecordKind kind,
               const BaselineRows& rows, const Predictor& predictor, Word* row);
void get_absolute(CostReader& in, const store::ClassLayout& layout, Word* row);

}  // namespace ambit::protocol

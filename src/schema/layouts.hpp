#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ambit/schema.hpp"
#include "schema/layout_hash.hpp"

namespace ambit::schema {

/// A legal class's field table, and the two digests of each version that it admits.
class Layouts {
public:
    explicit Layouts(const ClassInfo& info);

    std::span<const FieldEntry> field_table() const { return field_table_; }
    const Layout& current() const { return stages_.back(); }
    std::optional<Layout> find(std::uint32_t version) const;

private:
    Digest hash(std::uint32_t version, std::size_t field_count) const;

    std::vector<FieldEntry> field_table_;
    std::vector<FieldTuple> tuples_;
    /// The oldest version, each that added fields, and the current one. Those between may be
    /// billions, and differ from the stage before them only in the number that the hash covers.
    std::vector<Layout> stages_;
};

}  // namespace ambit::schema

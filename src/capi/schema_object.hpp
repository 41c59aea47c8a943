#pragma once

#include <deque>
#include <vector>

#include "ambit/c/schema.h"
#include "ambit/schema.hpp"
#include "capi/forward.hpp"

namespace ambit::capi {

/// It never changes, so threads can share it.
class SchemaObject final : public Object {
public:
    static constexpr HandleType type{"ambit_schema"};
    /// Gives out a handle, or passes the failure on.
    static ambit_status create(Result<Schema> schema, ambit_schema** handle);

    explicit SchemaObject(Schema source);

    const Schema schema;
    const std::vector<std::uint8_t> descriptor;
    std::vector<ambit_class_info> classes;
    /// Only for results that need no keeping.
    Outputs outputs;

private:
    const ambit_field_info* describe(const std::vector<FieldInfo>& fields);

    std::deque<std::vector<ambit_field_info>> fields_;
    std::deque<std::vector<ambit_text>> enumerators_;
};

template <>
struct Reach<const Schema> {
    using Owner = SchemaObject;
    static const Schema* reach(Owner& owner) { return &owner.schema; }
};

}  // namespace ambit::capi

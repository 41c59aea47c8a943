// Writes bunches from the store's codes. Going through floats would quantise twice, and could give
// other codes than stream clients get.
#pragma once

#include "bunch/body.hpp"
#include "bunch/header.hpp"
#include "gateway/mirror.hpp"
#include "gateway/object_ids.hpp"

namespace ambit::gateway {

class BunchWriter {
public:
    explicit BunchWriter(ObjectIds& ids) : ids_(&ids) {}

    /// The planned bunch in a stream frame. Valid until the next call.
    Bytes frame(const bunch::Preamble& preamble, const Subject& subject, const Plan& plan);

private:
    void write_items(const store::FieldLayout& field, const store::Collection& items,
                     const ItemLists& lists, bunch::BodyWriter& out);
    void write_value(const store::FieldLayout& value, store::ConstRow row, bunch::BodyWriter& out);

    ObjectIds* ids_;
    bunch::Buffer frame_, record_;
};

}  // namespace ambit::gateway

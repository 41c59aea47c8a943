// What a client that speaks bunches knows: the stock receiver, and the values that it has applied.
#pragma once

#include <map>
#include <vector>

#include "ambit/bunch_session.hpp"
#include "simulation/model/model.hpp"

namespace ambit::simulation {

using ObjectId = std::uint32_t;

class BunchReplica {
public:
    struct Object {
        ClassId class_id;
        /// A reference is held as the object id that it travels as, in `EntityId::index`.
        std::vector<Content> fields;
    };

    /// The model lends its classes, and must outlive this.
    explicit BunchReplica(const Model& model);

    /// Any outcome but `applied`, or an edit that does not fit the items held, is a violation.
    const bunch::Bunch& apply(const bunch::Envelope& envelope);
    bunch::Buffer ack_frame() const;

    std::map<ObjectId, Object> objects;

private:
    const Model* model_;
    bunch::Receiver receiver_;
};

bunch::Buffer frame_of(std::uint16_t kind, Bytes body);
float radians_of(std::int64_t code, const FieldInfo& angle);

}  // namespace ambit::simulation

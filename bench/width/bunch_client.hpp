// A client of the gateway, made of the format's stock receiver and draft.
#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "ambit/bunch_session.hpp"
#include "ambit/transport.hpp"

namespace ambit::width {

class BunchClient {
public:
    explicit BunchClient(const Schema& schema);

    /// Calls `take` if the frame is a bunch. One that does not apply aborts the run.
    void receive(Bytes frame, absl::FunctionRef<void(const bunch::Bunch&)> take);
    /// Asks to change one field of an object. Its first bunch must be a full one.
    void propose(std::uint32_t object, FieldId field, bunch::Payload value, bool full);
    /// One message with all that is to be sent, valid until the next call.
    std::span<const Outgoing> update();

private:
    std::vector<bunch::WireSchema> classes_;
    bunch::Receiver receiver_;
    bunch::Token last_token_ = 1;
    bunch::Buffer body_, unsent_, sent_;
    Outgoing message_;
};

}  // namespace ambit::width

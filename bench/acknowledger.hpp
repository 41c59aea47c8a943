// Stands in for a client that has joined and only watches: it acknowledges datagrams as a real one
// does, and reads no further than their headers. Decoding is most of what a run costs.
#pragma once

#include <memory>

#include "ambit/transport.hpp"

namespace ambit::bench {

class Acknowledger {
public:
    Acknowledger();
    Acknowledger(Acknowledger&&) noexcept;
    Acknowledger& operator=(Acknowledger&&) noexcept;
    ~Acknowledger();

    void receive(Bytes datagram, Time now);
    /// This tick's upload. Valid until the next call.
    Outgoing reply(Time now);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::bench

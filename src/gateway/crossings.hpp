// A bunch has no epoch. So an owner's write can cross the server's value for the same field on the
// wire, be accepted, and leave the owner showing the server's older value. This finds the writes
// that may have, so that the field is sent once more if the owner does not write it again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>

#include "ambit/bunch.hpp"
#include "gateway/commons.hpp"

namespace ambit::gateway {

class Crossings {
public:
    /// A client that does not acknowledge is taken to have a bunch after two seconds.
    explicit Crossings(std::uint32_t tick_rate) : patience_(Tick{2} * tick_rate) {}

    /// The server's values for these fields are on their way to the object's owner.
    void note_sent(ObjectId id, const store::FieldMask& fields, bunch::Token token, Tick now) {
        Watch& watch = watches_[id];
        watch = {in_flight(watch) | fields, watch.crossed & ~fields, token, now};
    }
    /// The transport is ordered, so the client has every bunch up to this one.
    void note_ack(bunch::Token token) { acknowledged_ = std::max(acknowledged_, token); }

    void note_accepted(ObjectId id, std::span<const std::uint16_t> fields) {
        const auto found = watches_.find(id);
        if (found == watches_.end()) return;
        const store::FieldMask crossing = in_flight(found->second);
        for (const std::uint16_t field : fields) found->second.crossed[field] = crossing[field];
    }

    /// Calls `resend` with each object and field that is due.
    template <class Resend>
    void review(Tick now, Resend resend) {
        for (auto at = watches_.begin(); at != watches_.end();) {
            auto& [id, watch] = *at;
            if (now - watch.sent_at >= patience_) watch.sent.reset();
            // The wait lets an owner that keeps writing clear its doubt, and spares it a jerk back.
            if (now - watch.sent_at < patience_ + patience_ / 2) {
                ++at;
                continue;
            }
            for (std::uint16_t field = 0; field < fields_max; ++field) {
                if (watch.crossed[field]) resend(id, field);
            }
            at = watches_.erase(at);
        }
    }

private:
    struct Watch {
        store::FieldMask sent, crossed;
        bunch::Token token = 0;
        Tick sent_at = 0;
    };

    store::FieldMask in_flight(const Watch& watch) const {
        return watch.token > acknowledged_ ? watch.sent : store::FieldMask();
    }

    Tick patience_;
    bunch::Token acknowledged_ = 0;
    std::map<ObjectId, Watch> watches_;
};

}  // namespace ambit::gateway

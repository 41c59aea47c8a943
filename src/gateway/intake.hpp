// Takes one client's bunches to the validator, after the checks that only this format has: the
// object, the layout, the binding and the order of tokens.
#pragma once

#include <absl/container/flat_hash_map.h>

#include "bunch/header.hpp"
#include "gateway/sender.hpp"
#include "server/dialect.hpp"

namespace ambit::gateway {

inline constexpr std::size_t proposal_bytes_max = 65'536;

class Intake {
public:
    /// Both must outlive this.
    Intake(Commons& commons, Sender& sender) : commons_(&commons), sender_(&sender) {}

    /// Whatever is wrong with the bunch, the connection stays open.
    void take(server::Peer& peer, Bytes body);

private:
    /// What the client's applied bunches have settled for one entity.
    struct Binding {
        std::uint32_t generation = 0;
        Layout layout;
        bunch::Token highest = 0;
    };

    const Binding* binding_of(EntityId entity) const;
    Status check_size_and_rate(server::Peer& peer, std::size_t bytes);
    /// Reads the rest of the bunch into the commons' proposal, and gives the layout that it has.
    Result<Layout> read(const Schema& schema, const bunch::Preamble& preamble,
                        bunch::BodyReader& in);
    void propose(server::Peer& peer, const bunch::Header& header, const Layout& layout);
    /// For a bunch that the validator never sees.
    void refuse(server::Peer& peer, ObjectId id, Error reason);

    Commons* commons_;
    Sender* sender_;
    /// The validator charges only for what reaches it. This bounds the work spent on the rest.
    server::Allowance allowance_;
    /// By entity index, so that it cannot outgrow the world.
    absl::flat_hash_map<store::EntityIndex, Binding> bindings_;
};

}  // namespace ambit::gateway

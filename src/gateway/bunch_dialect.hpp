// One connection that speaks bunches: its handshake, and which frame goes where.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ambit/bunch_frames.hpp"
#include "gateway/intake.hpp"
#include "gateway/sender.hpp"
#include "server/dialect.hpp"

namespace ambit::gateway {

class BunchDialect final : public server::Dialect {
public:
    BunchDialect(std::shared_ptr<Commons> commons, const Schema& schema);

    Status receive(server::Peer& peer, Channel channel, Bytes bytes) override;
    void welcome(server::Realm& realm, server::Session& session) override;
    void look(server::Session& session, const server::TickContext& context,
              server::Workspace& workspace) override;
    void write(server::Session& session, const server::TickContext& context,
               server::Workspace& workspace) override;

    bool shares_state() const override { return true; }
    Time admission_deadline() const override { return std::chrono::seconds(5); }
    bunch::Buffer farewell(const Error& reason) const override;

private:
    Status ask_admission(server::Peer& peer, const bunch::Envelope& first);
    void take(server::Peer& peer, const bunch::Envelope& frame);

    std::shared_ptr<Commons> commons_;
    Sender sender_;
    Intake intake_;
    /// Frames that go before any bunch.
    std::vector<bunch::Buffer> greeting_;
    std::optional<bunch::AuthRefusal> refusal_;
    /// It has sent its first frame, and that was one which expects an answer.
    bool has_asked_ = false, sent_auth_ = false;
};

}  // namespace ambit::gateway

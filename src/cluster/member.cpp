// Puts a member's parts together, and hands each what is for it.
#include "cluster/member.hpp"

#include "cluster/arrivals.hpp"
#include "cluster/broadcast.hpp"
#include "cluster/departures.hpp"
#include "cluster/fallbacks.hpp"
#include "cluster/move.hpp"
#include "cluster/placement.hpp"
#include "cluster/report.hpp"
#include "net/clock.hpp"

namespace ambit::cluster {
namespace {

constexpr Time loading_time_max = std::chrono::seconds(10);
/// Once for the game's last writes, and once to resign.
constexpr Time parting_time_max = std::chrono::milliseconds(500);

class Participant final : public Member, public server::Neighbours {
public:
    Participant(Server& server, const ClusterConfig& config, Host host, std::unique_ptr<Link> link)
        : host_(std::move(host)),
          name_(wire::printable(config.server_name.empty() ? address_of(host_.directions())
                                                           : config.server_name)),
          lease_length_(std::chrono::milliseconds(config.lease_ms)),
          link_(std::move(link)),
          border_(server, *this),
          directory_(*link_, [this](const std::string& name) { placement_.note_change(name); }),
          lease_(*link_, directory_, lease_length_, [this] { return describe(); }),
          placement_(border_, *link_, directory_, lease_),
          guests_(border_),
          arrivals_(border_, *link_, guests_, host_.directions),
          departures_(border_, *link_, directory_, guests_),
          fallbacks_(border_, directory_, link_->self(), host_.directions),
          broadcast_(border_, *link_, name_, host_.log) {
        link_->listen([this](const Data& message) { take(message); }, host_.log);
    }

    ~Participant() override {
        if (!has_polled_) return;
        link_->wait(parting_time_max, [&] {
            poll();
            return broadcast_.is_idle() && placement_.is_idle();
        });
        lease_.resign();
        link_->wait(parting_time_max, [&] {
            lease_.poll(net::now());
            return lease_.has_resigned();
        });
    }

    bool load() {
        return link_->wait(loading_time_max,
                           [&] { return directory_.is_loaded() && broadcast_.is_loaded(); });
    }

    void poll() override {
        stop_if_lapsed();
        link_->poll();
        arrivals_.poll(net::now());
        guests_.poll(net::now());
        begin_tick();
    }

    void begin_tick() override {
        has_polled_ = true;
        stop_if_lapsed();
        const Time now = net::now();
        lease_.poll(now);
        placement_.poll(now);
        departures_.poll(now);

        fallbacks_.poll();
        broadcast_.poll(now);
    }

    int descriptor() const override { return link_->descriptor(); }

    void close_doors() override {
        is_closed_ = true;
        arrivals_.close_doors();
        guests_.close_doors();
        lease_.announce_soon();
    }

    std::string name_new_match() override { return new_id(); }
    void match_created(MatchId match, const std::string& name) override {
        placement_.note_created(match, name);
    }
    void match_destroyed(const std::string& name) override { placement_.note_destroyed(name); }
    void player_sent(EntityId player, MatchId match) override {
        departures_.send(player, match, net::now());
    }
    void player_welcomed(EntityId player) override { fallbacks_.note_welcomed(player); }
    Status emit(std::string_view name, const Args& args) override {
        return broadcast_.emit(name, args);
    }

    Result<bool> ticket_shown(ConnectionId connection, std::string_view text,
                              std::uint64_t notes_taken) override {
        const Ticket ticket = Ticket::parse(text);
        if (guests_.hold(ticket, connection) || arrivals_.hold(ticket, connection, notes_taken))
            return true;
        if (ticket.origin == link_->self()) return departures_.take_back(ticket, connection);
        // A new player here would be a second one, for as long as the origin may be keeping its
        // own.
        if (directory_.has_process(ticket.origin))
            return try_elsewhere("the client's own server is still in the cluster");
        return false;
    }

private:
    ServerRecord describe() const {
        const Server& server = border_.server();
        return {.process = link_->self(),
                .name = name_,
                .directions = host_.directions(),
                .players = static_cast<std::uint32_t>(server.players().size()),
                .max_players = server.config().max_players,
                .lease = lease_length_,
                .is_draining = is_draining_ || is_closed_};
    }

    void stop_if_lapsed() {
        lease_.check(net::now());
        if (const std::size_t count = placement_.stop_lapsed(); count > 0)
            host_.log("could not renew the lease in time, and so stopped " + std::to_string(count) +
                      " matches");
    }

    void take(const Data& message) {
        const std::string kind = text_at(message, "kind");
        const Time now = net::now();
        if (kind == "reserve") return arrivals_.take_reserve(message, now);
        if (kind == "offer") return departures_.take_offer(message, now);
        if (kind == "fetch") return departures_.take_fetch(message, now);
        if (kind == "luggage") return arrivals_.take_luggage(message, now);
        if (kind == "settled") return departures_.take_settled(message, now);
        if (kind == "report")
            return report_players(border_.server(), *link_, text_at(message, "from"));
        if (kind == "refusal") {
            arrivals_.take_refusal(message);
            departures_.take_refusal(message);
        } else if (kind == "drain") {
            is_draining_ = flag_at(message, "draining");
            host_.log(is_draining_ ? "draining: no new match will be placed here"
                                   : "no longer draining");
            lease_.announce_soon();
        }
    }

    Host host_;
    std::string name_;
    Time lease_length_;
    bool has_polled_ = false, is_draining_ = false, is_closed_ = false;
    std::unique_ptr<Link> link_;
    server::Border border_;
    Directory directory_;
    Lease lease_;
    Placement placement_;
    Guests guests_;
    Arrivals arrivals_;
    Departures departures_;
    Fallbacks fallbacks_;
    Broadcast broadcast_;
};

}  // namespace

Result<std::unique_ptr<Member>> join(Server& server, const ClusterConfig& config,
                                     const Host& host) {
    if (!protocol::way_in(protocol::data_of({host.directions()})))
        return Error{Errc::bad_config, "[cluster]: address and publicUrl must be plain text"};
    auto link = Link::open(config);
    if (!link) return link.error();
    auto member = std::make_unique<Participant>(server, config, host, std::move(*link));
    if (member->load()) return std::unique_ptr<Member>(std::move(member));
    return Error{Errc::network, "NATS did not list the cluster's buckets in time"};
}

}  // namespace ambit::cluster

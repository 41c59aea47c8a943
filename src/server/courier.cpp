#include "server/courier.hpp"

#include <algorithm>

#include "base/sort_unique.hpp"

namespace ambit::server {

bool Courier::note_changes(const Round& round) {
    Session& session = round.session;
    const Metadata& metadata = round.context.metadata;
    round.workspace.slot_finder.forget();
    bool owes = false;
    if (has_large_fields_ || metadata.in_use()) {
        large_.note_changes(session.sight, metadata, round.context.tick);
        remembered_.note_changes(session.owner.view, round.context.world, round.context.tick);
        owes = large_.owes_any() || remembered_.owes_any();
    }
    if (!round.context.letters.entities.empty()) collect_stream_letters(round);
    if (!awaited_.empty()) review_awaited(round.stream);
    const bool caught_up = !metadata.has_news(session.reader);
    if (caught_up) session.reader.caught_up_at = round.context.now;
    return owes || !caught_up || !released_.empty() || !session.mailbox.empty();
}

void Courier::collect_stream_letters(const Round& round) {
    const StreamLetters& sent = round.context.letters;
    const interest::View& view = round.session.owner.view;
    Mailbox& mailbox = round.session.mailbox;
    const std::size_t before = mailbox.unsent().size();
    const auto collect = [&](std::uint32_t /*slot*/, EntityIndex entity) {
        if (!sent.entities.contains(entity)) return;
        for (const SharedLetter& letter : sent.by_entity.find(entity)->second) mailbox.add(letter);
    };
    view.each(&interest::View::Block::has_news, collect);
    for (const interest::Transition& change : view.transitions()) {
        const interest::View::Block& block = view.blocks()[change.slot / word_bits];
        if (!change.entered &&
            (block.held & ~block.live & block.destroyed & bit_of(change.slot)) != 0) {
            collect(change.slot, change.entity.index);
        }
    }

    // They belong among this tick's other letters.
    const auto waiting = mailbox.unsent();
    if (waiting.size() == before) return;
    const auto number = [](const SharedLetter& letter) { return letter->number; };
    const std::uint64_t earliest = number(std::ranges::min(waiting.subspan(before), {}, number));
    const std::span mixed(std::ranges::lower_bound(waiting.first(before), earliest, {}, number),
                          waiting.end());
    if (!std::ranges::is_sorted(mixed, {}, number)) std::ranges::sort(mixed, {}, number);
}

void Courier::review_awaited(const StreamState& stream) {
    sort_unique(awaited_);
    std::erase_if(awaited_, [&](const Visit& visit) {
        const bool ended =
            stream.view().entity(visit.slot) == 0 || stream.visit(visit.slot) != visit.number;
        if (ended) released_.push_back(visit);
        return ended || stream.established(visit.slot);
    });
}

void Courier::address(const Round& round, const Letter& letter) {
    const interest::Sight& sight = round.session.sight;
    const store::Store& store = round.context.world.store();
    std::vector<protocol::Wait>& waits = round.workspace.waits;
    waits.clear();
    for (const EntityId entity : letter.entities) {
        if (!store.contains(entity)) continue;
        const Slot slot = round.workspace.slot_finder.find(sight.view(), entity.index);
        if (slot == interest::Candidate::no_slot) continue;
        waits.push_back({slot, round.stream.visit(slot), sight.last_change(slot),
                         large_.current_at(slot, round.context.tick)});
        // An unreliable letter's wait runs out by itself.
        if (letter.delivery == Delivery::reliable && !round.stream.established(slot))
            awaited_.push_back({slot, waits.back().visit});
    }
    round.workspace.body.clear();
    put_waits(round.workspace.body, waits);
    round.workspace.body += letter.note;
}

std::size_t Courier::send_unreliable(const Round& round, std::size_t bytes_max,
                                     std::size_t datagram_bytes) {
    const std::string& body = round.workspace.body;
    std::string& datagram = round.workspace.datagram;
    std::size_t sent = 0;
    const auto send = [&] {
        if (datagram.empty()) return;
        round.workspace.dispatch.send(round.session.connection, Channel::datagram,
                                      wire::bytes_of(datagram));
        ++round.session.stats.datagrams_sent;
        sent += datagram.size();
        datagram.clear();
    };
    for (const SharedLetter& letter : round.session.mailbox.unreliable) {
        address(round, *letter);
        if (sent + datagram.size() + protocol::note_datagram_header_bytes + body.size() > bytes_max)
            break;
        if (datagram.size() + body.size() > datagram_bytes) send();
        if (datagram.empty()) protocol::begin_note_datagram(datagram, ++last_datagram_);
        datagram += body;
    }
    send();
    round.session.mailbox.unreliable.clear();
    round.session.stats.bytes_sent += sent;
    return sent;
}

void Courier::fill(const Round& round, protocol::Outbox& outbox, std::size_t bytes) {
    if (outbox.size() >= bytes) return;
    if (!released_.empty()) {
        round.workspace.body.clear();
        protocol::BodyWriter out(round.workspace.body);
        for (const Visit& visit : released_) out.number(visit.slot).number(visit.number);
        put_message(outbox, protocol::MessageKind::release, wire::bytes_of(round.workspace.body));
        released_.clear();
    }
    remembered_.fill(outbox);

    std::array order{bulletins, letters, large_fields};
    std::ranges::sort(order, {}, [&](Lane lane) { return std::pair(leads_[lane], lane); });
    // Twice round, since the end of a lap lets through what has waited for it.
    for (std::size_t turn = 0; turn < (order.front() == bulletins ? 1 : 2) * order.size(); ++turn) {
        const Lane lane = order[turn % order.size()];
        const std::size_t size = outbox.size();
        fill_lane(lane, round, outbox, bytes);
        const std::size_t old_lead =
            std::exchange(leads_[lane], leads_[lane] + outbox.size() - size);
        if (outbox.size() < bytes) continue;
        // A lane that had nothing to send does not save up its turns.
        for (std::size_t& lead : leads_) lead -= std::min(lead, old_lead);
        return;
    }
    leads_ = {};
}

void Courier::fill_lane(Lane lane, const Round& round, protocol::Outbox& outbox,
                        std::size_t bytes) {
    const TickContext& context = round.context;
    Reader& reader = round.session.reader;
    if (lane == bulletins) {
        const PostingNumber passed = reader.passed;
        context.metadata.read(reader, outbox, bytes);
        if (reader.passed != passed) reader.caught_up_at = context.now;
    } else if (lane == letters) {
        fill_letters(round, outbox, bytes);
    } else {
        large_.fill(outbox, bytes, {round.stream, context.metadata, reader, context.tick},
                    round.workspace);
    }
}

void Courier::fill_letters(const Round& round, protocol::Outbox& outbox, std::size_t bytes) {
    Mailbox& mailbox = round.session.mailbox;
    while (outbox.size() < bytes && !mailbox.unsent().empty() && !mailbox.overflowed() &&
           round.session.reader.has(mailbox.unsent().front()->posted)) {
        address(round, mailbox.take_unsent());
        put_message(outbox, protocol::MessageKind::note, wire::bytes_of(round.workspace.body));
    }
}

}  // namespace ambit::server

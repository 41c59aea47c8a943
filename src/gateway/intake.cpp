#include "gateway/intake.hpp"

#include <string>
#include <utility>

namespace ambit::gateway {
namespace {

// Longer than the validator's, so that its limits are the ones that a client meets first.
constexpr Time decoding_burst = std::chrono::seconds(2);

Error mismatch(const ClassInfo& info, const std::string& cause) {
    return {Errc::update_needed, "schema_mismatch: class " + info.name + " " + cause};
}

}  // namespace

const Intake::Binding* Intake::binding_of(EntityId entity) const {
    const auto found = bindings_.find(entity.index);
    const bool bound = found != bindings_.end() && found->second.generation == entity.generation;
    return bound ? &found->second : nullptr;
}

void Intake::take(server::Peer& peer, Bytes body) {
    bunch::BodyReader in(body);
    const bunch::Preamble preamble = read_preamble(in);
    if (!in.ok()) return peer.refuse({}, bunch::Verdict(in.fault()).error());

    const bunch::Header& header = preamble.header;
    const std::optional<EntityId> entity = commons_->ids.entity_of(header.object_id);
    if (!entity || header.object_id == 0) {
        return peer.refuse(
            {}, {Errc::unknown_entity, "there is no object " + std::to_string(header.object_id)});
    }
    // Nothing tells a client that an object is gone, so it is not to blame.
    if (!*entity) {
        ++peer.session()->stats.updates_stale;
        return;
    }
    const store::Store& store = peer.realm().world.store();
    commons_->reader.begin(store.layout_of(entity->index), *entity, body.size());
    const protocol::Proposal& proposal = commons_->reader.proposal();
    if (const Status checked = check_size_and_rate(peer, body.size()); !checked) {
        return refuse(peer, header.object_id, checked.error());
    }
    const Result<Layout> layout = read(peer.realm().schema, preamble, in);
    if (!layout) return refuse(peer, header.object_id, layout.error());

    const Binding* binding = binding_of(*entity);
    if (store.standing(entity->index).owner != peer.session()->player()) {
        // This is how an old client asks for a class of which it owns nothing.
        if (header.is_full && proposal.fields.empty()) {
            return sender_->set_layout(proposal.layout->id, *layout);
        }
    } else if (binding == nullptr && !header.is_full) {
        return refuse(peer, header.object_id,
                      {Errc::not_allowed, "the first bunch for an object must be a full one"});
    } else if (binding != nullptr && header.result_id <= binding->highest) {
        ++peer.session()->stats.updates_stale;
        return;
    }
    propose(peer, header, *layout);
}

Status Intake::check_size_and_rate(server::Peer& peer, std::size_t bytes) {
    if (bytes > proposal_bytes_max) {
        return Error{Errc::out_of_range, "over_cap: a client's bunch may have at most " +
                                             std::to_string(proposal_bytes_max) + " bytes"};
    }
    const server::Session& session = *peer.session();
    return allowance_.take({.updates = 1, .bytes = static_cast<double>(bytes)},
                           commons_->rates.for_owner_of(session.owner.entities.size()),
                           decoding_burst + session.silence, peer.realm().now);
}

Result<Layout> Intake::read(const Schema& schema, const bunch::Preamble& preamble,
                            bunch::BodyReader& in) {
    const protocol::Proposal& proposal = commons_->reader.proposal();
    const store::ClassLayout& current = *proposal.layout;
    const Binding* binding = binding_of(proposal.entity);
    std::optional<Layout> layout =
        binding != nullptr ? binding->layout : sender_->layout_of(current.id);
    if (preamble.header.is_full) {
        const std::uint32_t version = preamble.layout_version;
        if (version != layout->version) layout = schema.layout(current.id, version);
        if (!layout) {
            return mismatch(*current.info,
                            "does not admit layout version " + std::to_string(version));
        }
        if (layout->schema_hash != preamble.hash) {
            return mismatch(*current.info,
                            "has another hash at layout version " + std::to_string(version));
        }
    }
    const Status status = commons_->reader.read(in, layout->field_count);
    if (!status) return status.error();
    return *layout;
}

void Intake::propose(server::Peer& peer, const bunch::Header& header, const Layout& layout) {
    const protocol::Proposal& proposal = commons_->reader.proposal();
    const server::Verdict verdict = peer.submit(proposal);
    const EntityId entity = proposal.entity;
    const store::Store& store = peer.realm().world.store();
    // The veto hook may have destroyed it.
    if (!store.contains(entity)) return;

    const bool applied =
        verdict == server::Verdict::applied || verdict == server::Verdict::partly_vetoed;
    sender_->amend(header.object_id, [&](Mirror& mirror) {
        mirror.take_own(proposal, store.row(entity.index), applied);
    });
    if (!applied) return;
    sender_->crossings().note_accepted(header.object_id, proposal.fields);
    bindings_[entity.index] = {entity.generation, layout, header.result_id};
    if (header.is_full) sender_->set_layout(proposal.layout->id, layout);
}

void Intake::refuse(server::Peer& peer, ObjectId id, Error reason) {
    const protocol::Proposal& proposal = commons_->reader.proposal();
    peer.refuse(proposal.entity, std::move(reason));
    sender_->amend(id, [&](Mirror& mirror) {
        for (const std::uint16_t index : proposal.fields) mirror.doubt(index);
        if (!proposal.fields.empty()) return;
        // With no mask to go by, it may have meant any field that a client can write.
        for (const store::FieldLayout& field : proposal.layout->fields) {
            if (field.client_owned) mirror.doubt(field.index);
        }
    });
}

}  // namespace ambit::gateway

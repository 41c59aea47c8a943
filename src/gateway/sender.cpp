#include "gateway/sender.hpp"

#include <algorithm>
#include <utility>

namespace ambit::gateway {

Sender::Sender(Commons& commons, const Schema& schema)
    : commons_(&commons), crossings_(commons.tick_rate) {
    for (ClassId id; id.index < schema.classes().size(); ++id.index) {
        layouts_.push_back(*schema.layout(id, schema.info(id).layout_version));
    }
}

void Sender::set_layout(ClassId class_id, const Layout& layout) {
    if (std::exchange(layouts_[class_id.index], layout).version == layout.version) return;
    relaid_.set(class_id.index);
}

void Sender::note_new_layouts() {
    if (relaid_.none()) return;
    for (std::optional<Object>& object : objects_) {
        if (!object || !relaid_[object->mirror.layout().id.index]) continue;
        object->mirror.restart();
        enqueue(*object);
    }
    relaid_.reset();
}

void Sender::enqueue(Object& object) {
    if (!std::exchange(object.queued, true)) queue_.push_back(object.ticket);
}

Subject Sender::subject_of(const interest::Sight& sight, const Object& object) const {
    return {sight, object.ticket.slot, layout_of(object.mirror.layout().id).field_count};
}

void Sender::note_changes(const interest::Sight& sight, Tick now) {
    const auto blocks = sight.view().blocks();
    occupied_.resize(blocks.size());
    note_departures(sight.view());

    const auto waiting = std::ssize(queue_);
    note_new_layouts();
    crossings_.review(now, [&](ObjectId id, std::uint16_t field) {
        amend(id, [&](Mirror& mirror) { mirror.doubt(field); });
    });
    for (std::size_t word = 0; word < blocks.size(); ++word) {
        for (const std::uint32_t slot : SetBits(blocks[word].changed & occupied_[word], word))
            note_change(sight, *objects_[slot], now);
        for (const std::uint32_t slot : SetBits(blocks[word].entered & blocks[word].live, word))
            note_arrival(sight, slot);
    }
    const std::span added(queue_.begin() + waiting, queue_.end());
    if (!std::ranges::is_sorted(added, {}, &Ticket::id)) std::ranges::sort(added, {}, &Ticket::id);
}

void Sender::note_change(const interest::Sight& sight, Object& object, Tick now) {
    if (object.queued) return;
    if (!sight.faces().is_special(object.mirror.layout().id)) return enqueue(object);
    // Only a difference that the client would see takes a place in the queue, or else the order of
    // its bunches would depend on hidden values.
    Plan& plan = commons_->plan;
    const Subject subject = subject_of(sight, object);
    object.mirror.plan(subject, plan);
    if (!plan.is_empty()) return enqueue(object);
    object.mirror.commit(subject, plan, object.mirror.token(), now);
}

void Sender::note_departures(const interest::View& view) {
    const std::size_t count = slots_.size();
    for (std::size_t word = 0; word < occupied_.size(); ++word) {
        const std::uint64_t staying = view.blocks()[word].live & ~view.blocks()[word].entered;
        for (const std::uint32_t slot : SetBits(occupied_[word] & ~staying, word)) {
            const Object& object = *objects_[slot];
            store::FieldMask kept = object.mirror.shown();
            for (const store::FieldLayout& field : object.mirror.layout().fields) {
                if (!field.hideable()) kept.reset(field.index);
            }
            if (kept.any()) departed_[object.entity.index] = {object.entity.generation, kept};
            slots_.erase(object.ticket.id);
            objects_[slot].reset();
        }
        occupied_[word] &= staying;
    }
    if (slots_.size() == count) return;
    std::erase_if(queue_, [&](Ticket ticket) { return !objects_[ticket.slot]; });
}

void Sender::note_arrival(const interest::Sight& sight, std::uint32_t slot) {
    const store::Store& store = sight.faces().entities();
    const EntityId entity = store.id_of(sight.view().entity(slot));
    const ObjectId id = commons_->ids.id_of(entity);
    if (id == 0) return;
    const auto departed = departed_.extract(entity.index);
    const bool returns = departed && departed.mapped().generation == entity.generation;
    Mirror mirror(store.layout_of(entity.index),
                  returns ? departed.mapped().shown : store::FieldMask());
    if (slot >= objects_.size()) objects_.resize(slot + 1);
    enqueue(objects_[slot].emplace(Object{entity, {id, slot}, false, std::move(mirror)}));
    occupied_[slot / word_bits] |= bit_of(slot);
    slots_[id] = slot;
}

Bytes Sender::frame_for(const Object& object, const Subject& subject) {
    const Plan& plan = commons_->plan;
    const Layout& layout = layout_of(object.mirror.layout().id);
    const bunch::Header header{object.ticket.id, plan.is_full(), last_token_ + 1,
                               object.mirror.token()};
    return commons_->writer.frame({header, layout.schema_hash, layout.version}, subject, plan);
}

void Sender::watch_for_crossing(ObjectId id, Tick now) {
    const Plan& plan = commons_->plan;
    // A client has to read a baseline before it can write anything.
    if (plan.form == Plan::Form::baseline) return;
    store::FieldMask writable;
    for (const store::FieldLayout* field : plan.fields)
        writable[field->index] = field->client_owned;
    if (writable.any()) crossings_.note_sent(id, writable, last_token_, now);
}

void Sender::send(server::Session& session, std::size_t room, Tick now,
                  server::Dispatch& dispatch) {
    Plan& plan = commons_->plan;
    std::size_t left = room;
    std::size_t served = 0;
    for (; served < queue_.size(); ++served) {
        const auto [id, slot] = queue_[served];
        if (saving_.object != id) saving_ = {id};
        const std::size_t affordable = saving_.saved_bytes + left;
        if (affordable < saving_.needed_bytes) {
            saving_.saved_bytes = affordable;
            break;
        }
        Object& object = *objects_[slot];
        const Subject subject = subject_of(session.sight, object);
        object.mirror.plan(subject, plan);
        bunch::Token token = object.mirror.token();
        if (!plan.is_empty()) {
            if (left == 0) break;
            const Bytes frame = frame_for(object, subject);
            if (frame.size() > affordable) {
                // One that a whole tick can carry just goes first in the next.
                if (frame.size() > room) saving_ = {id, frame.size(), affordable};
                break;
            }
            dispatch.send(session.connection, Channel::reliable, frame);
            left -= std::min(left, frame.size());
            session.stats.bytes_sent += frame.size();
            ++session.stats.records_sent;
            token = ++last_token_;
            if (subject.owner() == session.player()) watch_for_crossing(id, now);
        }
        saving_ = {};
        object.mirror.commit(subject, plan, token, now);
        object.queued = false;
        if (plan.form == Plan::Form::correction || object.mirror.has_doubts()) enqueue(object);
    }
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(served));
    session.stats.records_deferred += queue_.size();
}

}  // namespace ambit::gateway

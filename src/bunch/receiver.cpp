#include <algorithm>
#include <utility>

#include "ambit/bunch_session.hpp"
#include "bunch/admission.hpp"
#include "bunch/header.hpp"

namespace ambit::bunch {

Receiver::Receiver(WireSchema schema) : schemas_{std::move(schema)} {}

Receiver::Receiver(std::vector<WireSchema> schemas) : schemas_(std::move(schemas)) {}

Receipt Receiver::apply(const Envelope& envelope) {
    if (envelope.kind != kind_rep_delta) return {.verdict = Fault::wrong_kind};
    return apply(envelope.body);
}

Receipt Receiver::apply(Bytes body) {
    if (schemas_.size() == 1) return apply_as(0, body);

    BodyReader in(body);
    const Preamble preamble = read_preamble(in);
    if (!in.ok()) return {.verdict = in.fault()};
    if (preamble.header.is_full) {
        for (std::size_t i = 0; i < schemas_.size(); ++i) {
            if (preamble.suits(schemas_[i])) return apply_as(i, body);
        }
        return {.verdict = Fault::schema_mismatch};
    }
    const auto object = objects_.find(preamble.header.object_id);
    if (object != objects_.end()) return apply_as(object->second.schema_index, body);
    return {.outcome = Outcome::needs_full, .object_id = preamble.header.object_id};
}

Receipt Receiver::apply_as(std::size_t schema_index, Bytes body) {
    const Verdict verdict = decode(schemas_[schema_index], body, incoming_);
    if (!verdict) return {.verdict = verdict};

    const Header header = incoming_.header;
    const auto known = objects_.find(header.object_id);
    AckWindow window = known == objects_.end() ? AckWindow() : known->second.window;
    const Outcome outcome = admit(header, window);
    if (outcome != Outcome::applied) return {.outcome = outcome, .object_id = header.object_id};
    objects_[header.object_id] = {window, schema_index};
    std::swap(applied_, incoming_);
    return {
        .outcome = Outcome::applied, .object_id = header.object_id, .schema_index = schema_index};
}

std::optional<Token> Receiver::baseline(std::uint32_t object_id) const {
    const auto object = objects_.find(object_id);
    if (object == objects_.end()) return std::nullopt;
    return object->second.window.latest;
}

std::vector<Ack> Receiver::acks() const {
    std::vector<Ack> acks;
    acks.reserve(objects_.size());
    for (const auto& [id, object] : objects_) acks.push_back({id, object.window});
    std::ranges::sort(acks, {}, &Ack::object_id);
    return acks;
}

}  // namespace ambit::bunch

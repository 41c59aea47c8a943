#include "bunch_client.hpp"

namespace ambit::width {
namespace {

std::vector<bunch::WireSchema> wire_schemas_of(const Schema& schema) {
    std::vector<bunch::WireSchema> classes;
    for (ClassId id; id.index < schema.classes().size(); ++id.index)
        classes.push_back(*bunch::WireSchema::of(schema, id));
    return classes;
}

}  // namespace

BunchClient::BunchClient(const Schema& schema)
    : classes_(wire_schemas_of(schema)), receiver_(classes_) {
    bunch::encode_frame({bunch::kind_auth}, unsent_).check();
}

void BunchClient::receive(Bytes frame, absl::FunctionRef<void(const bunch::Bunch&)> take) {
    std::optional<bunch::Envelope> envelope;
    take_frame(frame, envelope).check();
    if (!envelope || envelope->kind != bunch::kind_rep_delta) return;
    if (receiver_.apply(*envelope).outcome != bunch::Outcome::applied)
        abort_with({Errc::malformed, "a bunch from the gateway does not apply"});
    take(receiver_.bunch());
}

void BunchClient::propose(std::uint32_t object, FieldId field, bunch::Payload value, bool full) {
    const bunch::WireSchema& schema = classes_[field.class_id.index];
    const bunch::Token base = last_token_++;
    bunch::Draft draft = full ? bunch::Draft::full(schema, object, last_token_)
                              : bunch::Draft::delta(schema, object, last_token_, base);
    body_.clear();
    draft.set(field.index, std::move(value)).finish(body_).check();
    bunch::encode_frame({bunch::kind_rep_delta, body_}, unsent_).check();
}

std::span<const Outgoing> BunchClient::update() {
    sent_.swap(unsent_);
    unsent_.clear();
    message_ = {{}, Channel::reliable, sent_};
    return {&message_, sent_.empty() ? 0U : 1U};
}

}  // namespace ambit::width

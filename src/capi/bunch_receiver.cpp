#include "bunch/admission.hpp"
#include "bunch/header.hpp"
#include "capi/bunch_values.hpp"

namespace ambit::capi {
namespace {

static_assert(AMBIT_REP_NEEDS_FULL == static_cast<int>(bunch::Outcome::needs_full));

struct ReceiverObject final : Object {
    static constexpr HandleType type{"ambit_rep_receiver"};
    explicit ReceiverObject(std::vector<bunch::WireSchema> schemas)
        : receiver(std::move(schemas)) {}

    bunch::Receiver receiver;
    BunchViews views;
    std::vector<ambit_rep_ack> acks;
};

}  // namespace
}  // namespace ambit::capi

using namespace ambit;
using namespace ambit::capi;

ambit_status ambit_rep_receiver_new(const ambit_rep_schema* const* wires, size_t count,
                                    ambit_rep_receiver** receiver) {
    if (receiver == nullptr) return fail_null("the output");
    if (count == 0) return fail(Errc::bad_argument, "a receiver needs a wire schema");
    if (const auto status =
            check_list(static_cast<const void*>(wires), count, bunch::table_entries_max))
        return status;
    std::vector<bunch::WireSchema> schemas;
    for (const ambit_rep_schema* wire : std::span(wires, count)) {
        const auto* owner = find<WireSchemaObject>(wire);
        if (owner == nullptr) return AMBIT_BAD_ARGUMENT;
        schemas.push_back(owner->schema);
    }
    return hand_out(std::make_unique<ReceiverObject>(std::move(schemas)), receiver);
}

ambit_status ambit_rep_receiver_free(ambit_rep_receiver* receiver) {
    return destroy_handle(receiver, ReceiverObject::type);
}

ambit_status ambit_rep_receiver_apply(ambit_rep_receiver* receiver, ambit_bytes body,
                                      ambit_rep_receipt* receipt) {
    return ambit_rep_receiver_apply_envelope(receiver, AMBIT_KIND_REP_DELTA, body, receipt);
}

ambit_status ambit_rep_receiver_apply_envelope(ambit_rep_receiver* receiver, uint16_t kind,
                                               ambit_bytes body, ambit_rep_receipt* receipt) {
    auto* self = find<ReceiverObject>(receiver);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    if (receipt == nullptr) return fail_null("the output");
    bunch::Envelope envelope{kind};
    if (const ambit_status status = from_c(body, envelope.body)) return status;
    const bunch::Receipt made = self->receiver.apply(envelope);
    if (made.outcome == bunch::Outcome::malformed) return report(made.verdict);
    *receipt = {
        static_cast<ambit_rep_outcome>(made.outcome), made.object_id, made.schema_index, {}};
    if (made.outcome == bunch::Outcome::applied) {
        receipt->bunch = self->views.show_one(self->receiver.bunch());
    }
    return AMBIT_OK;
}

ambit_status ambit_rep_receiver_baseline(const ambit_rep_receiver* receiver, uint32_t object_id,
                                         uint64_t* token) {
    const auto* self = find<ReceiverObject>(receiver);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    if (token == nullptr) return fail_null("the output");
    *token = self->receiver.baseline(object_id).value_or(0);
    return AMBIT_OK;
}

ambit_status ambit_rep_receiver_acks(ambit_rep_receiver* receiver, ambit_rep_acks* acks) {
    auto* self = find<ReceiverObject>(receiver);
    if (self == nullptr) return AMBIT_BAD_ARGUMENT;
    if (acks == nullptr) return fail_null("the output");
    *acks = c_list<ambit_rep_acks>(self->receiver.acks(), c_ack, self->acks);
    return AMBIT_OK;
}

ambit_status ambit_rep_admit(const ambit_rep_header* header, ambit_rep_window* window,
                             ambit_rep_outcome* outcome) {
    if (header == nullptr) return fail_null("the header");
    if (window == nullptr) return fail_null("the window");
    if (outcome == nullptr) return fail_null("the output");
    const bunch::Header taken = header_from(*header);
    if (!has_tokens(taken)) return report(bunch::Fault::zero_token);
    bunch::AckWindow held{window->latest, window->history};
    *outcome = static_cast<ambit_rep_outcome>(admit(taken, held));
    *window = {held.latest, held.history};
    return AMBIT_OK;
}

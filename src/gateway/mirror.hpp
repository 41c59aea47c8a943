// What one client holds of one object: all that it has been sent, and what it has written itself.
// The transport is reliable and ordered, so this is known without waiting for acknowledgements.
// Sending only what differs from it is what leaves out echoes, and what undoes an overruled write.
#pragma once

#include <absl/container/inlined_vector.h>

#include <vector>

#include "ambit/bunch.hpp"
#include "gateway/held_items.hpp"
#include "gateway/subject.hpp"
#include "protocol/proposal.hpp"

namespace ambit::gateway {

/// The next bunch for one object.
struct Plan {
    enum class Form : std::uint8_t {
        baseline,    ///< A full bunch with every field that the client may have.
        correction,  ///< A full bunch with just a few. More may be owed after it.
        delta,
    };

    bool is_full() const { return form != Form::delta; }
    bool is_empty() const { return form == Form::delta && fields.empty(); }

    void start(Form new_form) {
        form = new_form;
        fields.clear();
    }

    Form form = Form::delta;
    /// In the class's order.
    std::vector<const store::FieldLayout*> fields;
    /// By `FieldLayout::place`, for the collections among those.
    std::vector<ItemLists> lists;
};

class Mirror {
public:
    /// `shown` is what the client still has from the last time that the object was in view.
    Mirror(const store::ClassLayout& layout, const store::FieldMask& shown);

    const store::ClassLayout& layout() const { return *layout_; }
    /// The fields whose values the client has.
    const store::FieldMask& shown() const { return shown_; }
    /// Of the last bunch, which the next delta starts from.
    bunch::Token token() const { return token_; }

    void plan(const Subject& subject, Plan& plan) const;
    /// The plan has been sent with this token. An empty one is not sent, and keeps the old token.
    void commit(const Subject& subject, const Plan& plan, bunch::Token token, Tick now);
    /// The next bunch is to be a baseline.
    void restart() { token_ = 0; }

    /// The client believes what it proposed. Whatever of that the store does not hold is doubted.
    void take_own(const protocol::Proposal& proposal, store::ConstRow stored, bool edits_applied);
    /// The client may hold anything in this field, so it is to be corrected.
    void doubt(std::uint16_t field) { doubted_[field] = shown_[field]; }
    bool has_doubts() const { return doubted_.any(); }

private:
    void plan_full(const Subject& subject, Plan& plan) const;
    void plan_delta(const Subject& subject, Plan& plan) const;
    bool differs(const Subject& subject, const store::FieldLayout& field) const;
    void take_value(const store::FieldLayout& field, store::ConstRow row);

    const store::ClassLayout* layout_;
    bunch::Token token_ = 0;
    /// Large fields that have not changed after this need no comparing.
    Tick tick_ = 0;
    store::FieldMask shown_, doubted_;
    /// Corrections take turns with deltas, so that endless refusals hold up nothing else.
    bool just_corrected_ = false;
    /// Those of most classes fit within.
    absl::InlinedVector<store::Word, 14> words_;
    std::vector<Fingerprint> texts_;
    std::vector<HeldItems> collections_;
};

}  // namespace ambit::gateway

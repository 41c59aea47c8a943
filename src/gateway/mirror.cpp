#include "gateway/mirror.hpp"

#include <algorithm>

namespace ambit::gateway {

using store::FieldLayout;

Mirror::Mirror(const store::ClassLayout& layout, const store::FieldMask& shown)
    : layout_(&layout),
      shown_(shown),
      words_(layout.standing_first),
      texts_(layout.texts),
      collections_(layout.collections) {}

void Mirror::plan(const Subject& subject, Plan& plan) const {
    if (plan.lists.size() < collections_.size()) plan.lists.resize(collections_.size());
    if (token_ == 0 || (has_doubts() && !just_corrected_)) {
        plan_full(subject, plan);
    } else {
        plan_delta(subject, plan);
    }
    if (!plan.is_full()) return;
    for (const FieldLayout* field : plan.fields) {
        if (field->is_collection()) plan.lists[field->place].list_all(subject.items(*field));
    }
}

void Mirror::plan_full(const Subject& subject, Plan& plan) const {
    plan.start(token_ == 0 ? Plan::Form::baseline : Plan::Form::correction);
    for (const FieldLayout& field : subject.fields()) {
        // The client keeps a departed object, so what is now hidden must still be reset.
        if (token_ == 0 ? subject.shows(field) || shown_[field.index] : doubted_[field.index])
            plan.fields.push_back(&field);
    }
}

void Mirror::plan_delta(const Subject& subject, Plan& plan) const {
    plan.start(Plan::Form::delta);
    for (const FieldLayout& field : subject.fields()) {
        if (doubted_[field.index]) continue;
        const bool switched = subject.shows(field) != shown_[field.index];
        if (!field.is_collection()) {
            if (switched || differs(subject, field)) plan.fields.push_back(&field);
            continue;
        }
        if (!switched && !subject.changed_after(tick_, field)) continue;
        ItemLists& lists = plan.lists[field.place];
        collections_[field.place].compare(field, subject.items(field),
                                          switched ? std::nullopt : std::optional(tick_), lists);
        if (!lists.fit(field)) {
            plan.start(Plan::Form::correction);
            return plan.fields.push_back(&field);
        }
        if (switched || lists.size() > 0) plan.fields.push_back(&field);
    }
}

inline bool Mirror::differs(const Subject& subject, const FieldLayout& field) const {
    if (!subject.shows(field) || field.condition == Condition::initial_only) return false;
    const store::ConstRow row = subject.row_for(field);
    if (field.storage == store::Storage::large) {
        return subject.changed_after(tick_, field) &&
               fingerprint_of(field, row) != texts_[field.place];
    }
    // A field is a few words, for which a call to `memcmp` would cost more than this.
    const store::Word* held = words_.data();
    for (std::size_t i = field.first; i < field.first + field.words; ++i) {
        if (row.words[i] != held[i]) return true;
    }
    return false;
}

void Mirror::commit(const Subject& subject, const Plan& plan, bunch::Token token, Tick now) {
    const bool had_doubts = has_doubts();
    for (const FieldLayout* field : plan.fields) {
        shown_[field->index] = subject.shows(*field);
        if (had_doubts) doubted_.reset(field->index);
        if (field->is_collection()) {
            HeldItems& held = collections_[field->place];
            if (plan.is_full()) held.clear();
            held.take(*field, subject.items(*field), plan.lists[field->place]);
        } else {
            take_value(*field, subject.row_for(*field));
        }
    }
    // A baseline in an older layout leaves the client without the later fields.
    for (std::size_t i = subject.fields().size(); i < layout_->fields.size(); ++i) shown_.reset(i);
    token_ = token;
    if (had_doubts) doubted_ &= shown_;
    just_corrected_ = plan.form == Plan::Form::correction;
    if (just_corrected_) return;
    tick_ = now;
    for (HeldItems& held : collections_) held.settle();
}

void Mirror::take_value(const FieldLayout& field, store::ConstRow row) {
    if (field.storage == store::Storage::large) {
        texts_[field.place] = fingerprint_of(field, row);
    } else {
        std::copy_n(row.words + field.first, field.words, words_.begin() + field.first);
    }
}

void Mirror::take_own(const protocol::Proposal& proposal, store::ConstRow stored,
                      bool edits_applied) {
    for (const std::uint16_t index : proposal.fields) {
        const FieldLayout& field = layout_->fields[index];
        if (field.is_collection()) continue;
        if (same_codes(field, proposal.row(), field, stored)) {
            take_value(field, stored);
            doubted_.reset(index);
        } else {
            doubt(index);
        }
    }
    for (const protocol::Proposal::Edit& edit : proposal.edits) {
        const FieldLayout& field = layout_->fields[edit.field];
        if (!shown_[edit.field]) continue;
        if (!edits_applied || !collections_[field.place].take_own(field, edit)) doubt(edit.field);
    }
}

}  // namespace ambit::gateway

#include "bunch/loose_draft.hpp"

#include <algorithm>
#include <utility>

#include "bunch/field_coder.hpp"
#include "bunch/header.hpp"

namespace ambit::bunch {
namespace {

bool has_zero_key(const Payload& value) {
    const auto* delta = std::get_if<CollectionDelta>(&value);
    const auto is_zero = [](const Entry& entry) { return entry.key == 0; };
    return delta != nullptr && (std::ranges::any_of(delta->added, is_zero) ||
                                std::ranges::any_of(delta->changed, is_zero));
}

}  // namespace

LooseDraft::LooseDraft(const Header& header, std::size_t field_count)
    : bunch_{header}, codecs_(field_count), given_(field_count) {}

Result<LooseDraft> LooseDraft::create(const Header& header, std::size_t field_count) {
    if (!has_tokens(header)) return Verdict(Fault::zero_token).error();
    if (const Status status = check_field_count(field_count); !status) return status.error();
    return LooseDraft(header, field_count);
}

const Status& LooseDraft::identify(const Digest& hash, std::uint32_t layout_version) {
    hash_ = hash;
    layout_version_ = layout_version;
    return status_;
}

Status LooseDraft::check(std::uint32_t field, const WireCodec& codec, const Payload& value) const {
    if (field >= codecs_.size()) return Verdict(Fault::field_range, field).error();
    if (given_[field]) return Verdict(Fault::duplicate_field, field).error();
    if (const std::string_view flaw = flaw_of(codec); !flaw.empty()) {
        return field_error(field, flaw);
    }
    const Verdict verdict(check_payload(FieldCoder(codec), value), field);
    if (!verdict) return verdict.error();
    if (has_zero_key(value)) return field_error(field, "an item's key is 0", Errc::out_of_range);
    return {};
}

const Status& LooseDraft::add(std::uint32_t field, const WireCodec& codec, Payload value) {
    if (status_) status_ = check(field, codec, value);
    if (!status_) return status_;
    given_[field] = true;
    codecs_[field] = codec;
    bunch_.changes.push_back({field, std::move(value)});
    return status_;
}

const Status& LooseDraft::fail(Error error) {
    if (status_) status_ = std::move(error);
    return status_;
}

Status LooseDraft::finish(Buffer& out) const {
    if (!status_) return status_;
    const auto schema = WireSchema::create(hash_, layout_version_, codecs_);
    const Verdict verdict = encode(schema.value(), bunch_, out);
    return verdict ? Status() : verdict.error();
}

}  // namespace ambit::bunch

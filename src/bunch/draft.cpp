#include <utility>

#include "ambit/bunch_session.hpp"
#include "bunch/field_coder.hpp"
#include "bunch/header.hpp"

namespace ambit::bunch {

Draft::Draft(WireSchema schema, const Header& header)
    : schema_(std::move(schema)),
      bunch_{header},
      given_(schema_.codecs().size()),
      verdict_(has_tokens(header) ? Fault::none : Fault::zero_token) {}

Draft Draft::full(WireSchema schema, std::uint32_t object_id, Token result_id) {
    return {std::move(schema), {object_id, true, result_id, 0}};
}

Draft Draft::delta(WireSchema schema, std::uint32_t object_id, Token result_id, Token base_id) {
    return {std::move(schema), {object_id, false, result_id, base_id}};
}

Draft& Draft::set(std::uint32_t field, Payload value) {
    if (verdict_) verdict_ = check_change(schema_, field, value);
    if (verdict_ && given_[field]) verdict_ = {Fault::duplicate_field, field};
    if (!verdict_) return *this;
    given_[field] = true;
    bunch_.changes.push_back({field, std::move(value)});
    return *this;
}

Verdict Draft::finish(Buffer& out) const {
    return verdict_ ? encode(schema_, bunch_, out) : verdict_;
}

Result<Bunch> Draft::into_bunch() && {
    if (!verdict_) return verdict_.error();
    return std::move(bunch_);
}

}  // namespace ambit::bunch

#include <array>
#include <string>

#include "ambit/bunch_verdict.hpp"

namespace ambit::bunch {
namespace {

struct Description {
    std::string_view name;
    Errc code;
    std::string_view cause;
};

constexpr auto descriptions = std::to_array<Description>({
    {"none", Errc::closed, "nothing failed"},
    {"truncated", Errc::malformed, "the input ends too soon"},
    {"padding", Errc::malformed, "a spare byte or a set bit follows the end"},
    {"varint", Errc::malformed, "a varint is overlong or too large"},
    {"zero_token", Errc::malformed, "result_id or base_id is 0"},
    {"schema_mismatch", Errc::update_needed, "the schema hash or the layout version differs"},
    {"code_range", Errc::out_of_range, "a code is above its codec's largest"},
    {"over_cap", Errc::out_of_range, "a length or a count is above its limit"},
    {"over_budget", Errc::out_of_range, "the body holds too many bytes and entries to decode"},
    {"duplicate_id", Errc::malformed, "an item is named twice"},
    {"length", Errc::malformed, "a length is impossible"},
    {"field_range", Errc::unknown_field, "the schema has no such field"},
    {"duplicate_field", Errc::malformed, "a field is given twice"},
    {"wrong_kind", Errc::wrong_type, "a value or an envelope is of another kind"},
    {"not_a_number", Errc::out_of_range, "a value is NaN"},
});
static_assert(descriptions.size() == static_cast<std::size_t>(Fault::not_a_number) + 1);

}  // namespace

std::string_view name_of(Fault fault) {
    const auto index = static_cast<std::size_t>(fault);
    return index < descriptions.size() ? descriptions[index].name : "unknown";
}

Error Verdict::error() const {
    const Description& description = descriptions[static_cast<std::size_t>(fault_)];
    std::string message(description.name);
    message.append(": ").append(description.cause);
    if (has_field_) message.append(" (field ").append(std::to_string(field_)).append(")");
    return {description.code, std::move(message)};
}

}  // namespace ambit::bunch

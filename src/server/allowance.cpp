#include "server/allowance.hpp"

#include <algorithm>
#include <string>

#include "protocol/item_list.hpp"
#include "protocol/large_fields.hpp"

namespace ambit::server {
namespace {

constexpr Traffic base_rates{.updates = 240, .bytes = 512 * 1024, .fields = 2048, .items = 4096};
// A client may answer two frames within one of its ticks.
constexpr double uploads_per_tick = 2;
constexpr double update_header_bytes = 32;

// What one entity of the class can honestly need in a second.
Traffic needs_of(const store::ClassLayout& layout, double uploads) {
    Traffic needs{.updates = uploads, .bytes = uploads * update_header_bytes};
    for (const store::FieldLayout& field : layout.fields) {
        if (!field.client_owned) continue;
        needs.fields += uploads;
        needs.bytes += uploads * static_cast<double>(1 + sizeof(store::Word) * field.words);
        if (field.storage != store::Storage::large) continue;
        needs.updates += uploads;
        needs.bytes += static_cast<double>(protocol::large_value_bytes_max(field));
        if (!field.is_collection()) continue;
        // One full list at once, and then as many as the client's pace lets through.
        const auto list = static_cast<double>(protocol::edits_max(field));
        needs.items += list + std::min(uploads * list, protocol::large_upload_bytes_per_second / 2);
    }
    return needs;
}

}  // namespace

Rates::Rates(std::span<const store::ClassLayout> layouts, std::uint32_t tick_rate) {
    for (const store::ClassLayout& layout : layouts) {
        const Traffic needs = needs_of(layout, uploads_per_tick * tick_rate);
        per_entity_ = {
            std::max(per_entity_.updates, needs.updates), std::max(per_entity_.bytes, needs.bytes),
            std::max(per_entity_.fields, needs.fields), std::max(per_entity_.items, needs.items)};
    }
}

Traffic Rates::for_owner_of(std::size_t entities) const {
    const auto count = static_cast<double>(entities);
    return {base_rates.updates + count * per_entity_.updates,
            base_rates.bytes + count * per_entity_.bytes,
            base_rates.fields + count * per_entity_.fields,
            base_rates.items + count * per_entity_.items};
}

Status Allowance::take(const Traffic& cost, const Traffic& rates, Time burst, Time now) {
    using Seconds = std::chrono::duration<double>;
    static constexpr std::array names{"updates", "bytes", "fields", "item edits"};
    static constexpr std::array kinds{&Traffic::updates, &Traffic::bytes, &Traffic::fields,
                                      &Traffic::items};
    const double elapsed = Seconds(now - spent_at_).count();
    auto spent = spent_;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        const double rate = rates.*kinds[i];
        spent[i] = std::max(spent[i] - elapsed, 0.0) + cost.*kinds[i] / rate;
        if (cost.*kinds[i] == 0 || spent[i] <= Seconds(burst).count()) continue;
        return Error{Errc::rate_limited, "the client sent more than " +
                                             std::to_string(static_cast<std::uint64_t>(rate)) +
                                             " " + names[i] + " a second"};
    }
    spent_ = spent;
    spent_at_ = now;
    return {};
}

}  // namespace ambit::server

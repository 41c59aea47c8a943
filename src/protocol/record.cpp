#include "protocol/record.hpp"

#include <algorithm>

#include "protocol/group_codes.hpp"
#include "protocol/record_costs.hpp"

namespace ambit::protocol {
namespace {

using store::ClassLayout;
using store::FieldLayout;
using store::LaneGroup;
using store::Snapshot;
using store::Storage;

constexpr unsigned visit_order = 2;
constexpr unsigned seat_bits = 6;

void put_standing(BitWriter& out, const store::Standing& standing) {
    out.put_bit(static_cast<bool>(standing.owner));
    if (standing.owner) put_entity(out, standing.owner);
    out.put_golomb(standing.epoch);
    out.put_golomb(standing.teleports);
    out.put_golomb(wire::zigzag(standing.dimension));
    out.put_golomb(standing.match.number);
    out.put_bit(static_cast<bool>(standing.parent));
    if (!standing.parent) return;
    put_entity(out, standing.parent);
    out.put(standing.seat, seat_bits);
}

store::Standing get_standing(BitReader& in) {
    store::Standing standing;
    if (in.get_bit()) standing.owner = get_entity(in);
    standing.epoch = in.get_golomb_up_to(word_max);
    standing.teleports = in.get_golomb_up_to(word_max);
    standing.dimension = static_cast<Dimension>(wire::unzigzag(in.get_golomb_up_to(word_max)));
    standing.match.number = in.get_golomb_up_to(word_max);
    if (!in.get_bit()) return standing;
    standing.parent = get_entity(in);
    standing.seat = static_cast<std::uint32_t>(in.get(seat_bits));
    if (standing.seat > seats_max) in.fail();
    return standing;
}

void get_legal_value(BitReader& in, const FieldLayout& field, Word* row) {
    get_value(in, field, row);
    if (!store::legal(field, {row, nullptr})) in.fail();
}

// Most worlds use little of their positions' range, so an axis goes as its offset from the initial
// value: the width of that, and its bits below the highest.
bool goes_as_offsets(const FieldLayout& field) { return field.is_position && field.words == 3; }

void put_offsets(BitWriter& out, const Snapshot& now, const FieldLayout& field) {
    for (std::size_t i = field.first; const store::Lane& lane : field.lanes) {
        const std::uint64_t offset =
            wire::zigzag(wrapped_step(now.layout->initial_row[i], now.row[i], 32 - lane.width));
        const unsigned width = wire::width(offset);
        out.put(width, wire::width(lane.width));
        if (width > 0) out.put(offset & low_bits(width - 1), width - 1);
        ++i;
    }
}

void get_offsets(BitReader& in, const ClassLayout& layout, const FieldLayout& field, Word* row) {
    for (std::size_t i = field.first; const store::Lane& lane : field.lanes) {
        auto width = static_cast<unsigned>(in.get(wire::width(lane.width)));
        if (width > lane.width) width = in.fail();
        const std::uint64_t offset = width > 0 ? in.get(width - 1) | 1U << (width - 1) : 0;
        row[i] = static_cast<Word>((layout.initial_row[i] + wire::unzigzag(offset)) &
                                   low_bits(lane.width));
        ++i;
    }
    if (!store::legal(field, {row, nullptr})) in.fail();
}

// A hidden field holds its initial value, and so costs one bit.
void put_unless_initial(BitWriter& out, const Snapshot& now, const FieldLayout& field) {
    if (field.hideable()) {
        const bool initial =
            same_codes(field, {now.row, nullptr}, field, {now.layout->initial_row.data(), nullptr});
        out.put_bit(!initial);
        if (initial) return;
    }
    if (goes_as_offsets(field)) return put_offsets(out, now, field);
    put_value(out, field, now.row);
}

void get_unless_initial(BitReader& in, const ClassLayout& layout, const FieldLayout& field,
                        Word* row) {
    if (field.hideable() && !in.get_bit()) {
        std::copy_n(layout.initial_row.begin() + field.first, field.words, row + field.first);
    } else if (goes_as_offsets(field)) {
        get_offsets(in, layout, field, row);
    } else {
        get_legal_value(in, field, row);
    }
}

// For a plain reader these do nothing, so a client pays nothing for them.
void charge(BitReader& /*in*/, const ClassLayout& /*layout*/, std::size_t /*field*/,
            std::size_t /*start*/) {}
void charge(CostReader& in, const ClassLayout& layout, std::size_t field, std::size_t start) {
    // An older layout's standing has the number of a newer field.
    in.charge(field == layout.standing_index() ? layout.info->fields.size() : field, start);
}

auto lane_charger(BitReader& /*in*/, const ClassLayout& /*layout*/) { return NoCharge(); }
auto lane_charger(CostReader& in, const ClassLayout& layout) {
    return [&](std::size_t lane, std::size_t start) {
        const auto has_lane = [&](const FieldLayout& field) {
            return field.storage == Storage::tracked && lane - field.first < field.words;
        };
        in.charge(std::ranges::find_if(layout.fields, has_lane)->index, start);
    };
}

/// The groups that a delta leaves out while they are still.
std::span<const LaneGroup> later_groups(const ClassLayout& layout) {
    return std::span(layout.groups).subspan(layout.groups.empty() ? 0 : 1);
}

bool is_still(const BaselineRows& rows, std::size_t lane) {
    return ((rows[0][lane] ^ rows[1][lane]) | (rows[1][lane] ^ rows[2][lane])) == 0;
}

bool wakes(const LaneGroup& group, const BaselineRows& rows, const Word* row) {
    const GroupBaselines past(group, rows);
    return any(load(group, row) ^ past.newest) && past.is_still();
}

/// Whether the field has changed in a group that the delta left out.
bool has_surprise(const Snapshot& now, const FieldLayout& field, const BaselineRows& rows) {
    const auto groups = later_groups(*now.layout);
    for (std::size_t i = field.first; i < field.first + field.words; ++i) {
        if (now.row[i] == rows[0][i]) continue;
        const auto after = std::ranges::upper_bound(groups, i, {}, &LaneGroup::first);
        if (after != groups.begin() && wakes(after[-1], rows, now.row)) return true;
    }
    return false;
}

// For each lane of the field that is the same in all baselines: a bit, and if set how it moved.
void put_surprise(BitWriter& out, const Snapshot& now, const FieldLayout& field,
                  const BaselineRows& rows) {
    for (std::size_t i = field.first; i < field.first + field.words; ++i) {
        if (!is_still(rows, i)) continue;
        const bool moved = now.row[i] != rows[0][i];
        if (field.words > 1) out.put_bit(moved);
        if (moved) put_step(out, rows[0][i], now.row[i], 32 - field.lanes[i - field.first].width);
    }
}

void get_surprise(BitReader& in, const FieldLayout& field, const BaselineRows& rows, Word* row) {
    for (std::size_t i = field.first; i < field.first + field.words; ++i) {
        if (!is_still(rows, i) || (field.words > 1 && !in.get_bit())) continue;
        row[i] = get_step(in, rows[0][i], 32 - field.lanes[i - field.first].width);
    }
    if (!store::legal(field, {row, nullptr})) in.fail();
}

// Without `rows`, only plain fields are listed.
void put_changes(BitWriter& out, const Snapshot& now, const BaselineRows* rows,
                 std::optional<Tick> since) {
    const ClassLayout& layout = *now.layout;
    const bool any_plain = now.plain_changed > since;
    const auto changed = [&](std::size_t field) { return any_plain && now.changed[field] > since; };
    FieldListWriter list(out);
    for (const FieldLayout& field : layout.fields) {
        if (field.storage == Storage::plain && changed(field.index) &&
            field.condition != Condition::initial_only) {
            list.add(field.index);
            put_value(out, field, now.row);
        } else if (field.storage == Storage::tracked && rows != nullptr &&
                   has_surprise(now, field, *rows)) {
            list.add(field.index);
            put_surprise(out, now, field, *rows);
        }
    }
    if (changed(layout.standing_index())) {
        list.add(layout.standing_index());
        put_standing(out, layout.standing(now.row));
    }
    list.finish();
}

template <class Reader>
void get_changes(Reader& in, const ClassLayout& layout, const BaselineRows* rows, Word* row) {
    get_field_list(in, layout.fields.size() + 1, [&](std::uint16_t index) {
        const std::size_t start = in.bits();
        if (index == layout.standing_index()) {
            layout.set_standing(row, get_standing(in));
        } else if (const FieldLayout& field = layout.fields[index];
                   field.storage == Storage::plain) {
            get_legal_value(in, field, row);
        } else if (field.storage == Storage::tracked && rows != nullptr) {
            get_surprise(in, field, *rows, row);
        } else {
            in.fail();
        }
        charge(in, layout, index, start);
    });
}

template <class Reader>
void read_delta(Reader& in, const ClassLayout& layout, RecordKind kind, const BaselineRows& rows,
                const Predictor& predictor, Word* row) {
    if (layout.groups.empty() && in.get_bit()) in.fail();
    for (const LaneGroup& group : layout.groups) {
        const Lanes lanes = group.first != 0 && GroupBaselines(group, rows).is_still()
                                ? load(group, rows[0])
                                : get_group(in, predictor, group, rows, lane_charger(in, layout));
        if (any(lanes > as_lanes(group.largest))) in.fail();
        save(group, lanes, row);
    }
    if (kind == RecordKind::delta_with_list) get_changes(in, layout, &rows, row);
    for (const std::uint16_t field : layout.wide_fields) {
        if (!store::legal(layout.fields[field], {row, nullptr})) in.fail();
    }
}

template <class Reader>
void read_absolute(Reader& in, const ClassLayout& layout, Word* row) {
    for (const FieldLayout& field : layout.fields) {
        if (field.storage != Storage::tracked) continue;
        const std::size_t start = in.bits();
        get_unless_initial(in, layout, field, row);
        charge(in, layout, field.index, start);
    }
    if (in.get_bit()) get_changes(in, layout, nullptr, row);
}

}  // namespace

void put_delta(BitWriter& out, const Snapshot& now, const BaselineRows& rows,
               const Predictor& predictor, Tick since, HeadStart head_start) {
    const ClassLayout& layout = *now.layout;
    const auto woken = [&](const LaneGroup& group) { return wakes(group, rows, now.row); };
    const bool surprises = std::ranges::any_of(later_groups(layout), woken);
    const bool listed = surprises || now.plain_changed > since;
    if (listed) out.put(0b1110, 4);
    if (layout.groups.empty()) out.put_bit(false);
    for (const LaneGroup& group : layout.groups) {
        const GroupBaselines past(group, rows);
        const Lanes lanes = load(group, now.row);
        if (group.first == 0 && head_start.length != 0) {
            if (head_start.surprises) put_surprises(out, group, past.newest, past.motion(), lanes);
            out.put(head_start.bits, head_start.length);
        } else if (group.first == 0 || !past.is_still()) {
            put_group(out, predictor, group, past, lanes);
        }
    }
    if (listed) put_changes(out, now, surprises ? &rows : nullptr, since);
}

void get_delta(BitReader& in, const ClassLayout& layout, RecordKind kind, const BaselineRows& rows,
               const Predictor& predictor, Word* row) {
    read_delta(in, layout, kind, rows, predictor, row);
}

void get_delta(CostReader& in, const ClassLayout& layout, RecordKind kind, const BaselineRows& rows,
               const Predictor& predictor, Word* row) {
    read_delta(in, layout, kind, rows, predictor, row);
}

void put_absolute(BitWriter& out, const Snapshot& now, std::optional<Tick> since, bool established,
                  std::size_t class_count) {
    const ClassLayout& layout = *now.layout;
    out.put(established ? 0b11110 : 0b10, established ? 5 : 2);
    if (!established) put_class(out, layout.id.index, class_count);
    for (const FieldLayout& field : layout.fields) {
        if (field.storage == Storage::tracked) put_unless_initial(out, now, field);
    }
    out.put_bit(now.plain_changed > since);
    if (now.plain_changed > since) put_changes(out, now, nullptr, since);
}

void get_absolute(BitReader& in, const ClassLayout& layout, Word* row) {
    read_absolute(in, layout, row);
}

void get_absolute(CostReader& in, const ClassLayout& layout, Word* row) {
    read_absolute(in, layout, row);
}

void put_leave(BitWriter& out, bool established, StreamOutReason reason) {
    out.put(established ? 0b11111 : 0b11, established ? 5 : 2);
    out.put_bit(reason != StreamOutReason::out_of_range);
    if (reason != StreamOutReason::out_of_range) out.put_bit(reason == StreamOutReason::hidden);
}

StreamOutReason get_leave(BitReader& in) {
    if (!in.get_bit()) return StreamOutReason::out_of_range;
    return in.get_bit() ? StreamOutReason::hidden : StreamOutReason::destroyed;
}

void put_keyframe(BitWriter& out, const Snapshot& now, const Identity& identity,
                  std::size_t class_count) {
    const ClassLayout& layout = *now.layout;
    out.put_bit(false);
    put_class(out, layout.id.index, class_count);
    put_entity(out, identity.entity);
    put_standing(out, layout.standing(now.row));
    for (const FieldLayout& field : layout.fields) {
        if (field.storage != Storage::large) put_unless_initial(out, now, field);
    }
    out.put_golomb(identity.visit, visit_order);
    if (layout.large_fields.empty()) out.put_bit(identity.awaits_large);
}

Identity get_keyframe(BitReader& in, const ClassLayout& layout, Word* row) {
    Identity identity{get_entity(in)};
    layout.set_standing(row, get_standing(in));
    for (const FieldLayout& field : layout.fields) {
        if (field.storage != Storage::large) get_unless_initial(in, layout, field, row);
    }
    identity.visit = in.get_golomb_up_to(word_max, visit_order);
    identity.awaits_large = !layout.large_fields.empty() || in.get_bit();
    return identity;
}

}  // namespace ambit::protocol

#include "protocol/head_start.hpp"

#include <algorithm>
#include <array>

#include "protocol/residuals.hpp"

namespace ambit::protocol {
namespace {

/// Fewer are as quickly coded one by one.
constexpr std::size_t column_size_min = 3;

using Columns = std::array<Column, store::LaneGroup::size_max>;

/// `lanes_of` gives the group of each of eight rows.
[[gnu::always_inline]] inline Columns transposed(auto lanes_of) {
    const auto pair = [&](std::size_t row) -> Column {
        return __builtin_shufflevector(lanes_of(row), lanes_of(row + 4), 0, 1, 2, 3, 4, 5, 6, 7);
    };
    const auto low = [](Column a, Column b) -> Column {
        return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    };
    const auto high = [](Column a, Column b) -> Column {
        return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    };
    const Columns rows{pair(0), pair(1), pair(2), pair(3)};
    const Columns mixed{low(rows[0], rows[2]), low(rows[1], rows[3]), high(rows[0], rows[2]),
                        high(rows[1], rows[3])};
    return {low(mixed[0], mixed[1]), high(mixed[0], mixed[1]), low(mixed[2], mixed[3]),
            high(mixed[2], mixed[3])};
}

/// The first groups of up to eight materials of one class, lane by lane.
struct GroupColumns {
    GroupColumns(std::span<const Material> materials, const store::LaneGroup& group) {
        // A whole group is the usual case, and is loaded without a branch.
        if (group.size == store::LaneGroup::size_max) {
            fill(materials, [](const Word* row) { return load_whole(row); });
        } else {
            fill(materials, [&](const Word* row) { return load(group, row); });
        }
    }

    [[gnu::always_inline]] void fill(std::span<const Material> materials, auto load_row) {
        const auto at = [&](std::size_t i) -> const Material& {
            return materials[std::min(i, materials.size() - 1)];
        };
        now = transposed([&](std::size_t i) { return load_row(at(i).now.row); });
        newest = transposed([&](std::size_t i) { return load_row(at(i).rows[0]); });
        middle = transposed([&](std::size_t i) { return load_row(at(i).rows[1]); });
        oldest = transposed([&](std::size_t i) { return load_row(at(i).rows[2]); });
    }

    Columns now, newest, middle, oldest;
};

[[gnu::flatten]] void code_together(std::span<const Material> materials, const auto& predictor,
                                    HeadStart* head_starts) {
    const store::LaneGroup& group = materials.front().now.layout->groups.front();
    const GroupColumns columns(materials, group);

    std::array<std::array<Residuals<Column>, courses>, store::LaneGroup::size_max> lanes;
    std::size_t lane_count = 0;
    std::array<Column, courses> totals{};
    Column surprises{};
    for (std::size_t i = 0; i < group.size; ++i) {
        const Column spare_bits = Column{} + group.spare_bits[i];
        const Trend<Column> trend =
            predictor.trend(columns.newest[i], columns.middle[i], columns.oldest[i], spare_bits);
        surprises |= (columns.now[i] ^ trend.newest) & ~trend.moving;
        if (!any(trend.moving)) continue;
        const auto& lane = lanes[lane_count++] = residuals_by_course(
            predictor, trend, spare_bits, Column{} + group.accelerates[i], columns.now[i]);
        for (std::size_t course = 0; course < courses; ++course)
            totals[course] += lane[course].lengths;
    }

    const Column shortest = shortest_course(totals);
    const auto chosen = [&](auto of_course) -> Column {
        return shortest % 4 == 0 ? of_course(0) : shortest % 4 == 1 ? of_course(1) : of_course(2);
    };
    Column bits = chosen(
        [](std::size_t course) { return Column{} + static_cast<Word>(course_codes[course].bits); });
    for (const auto& lane : std::span(lanes).first(lane_count)) {
        const Residuals<Column> residuals{chosen([&](std::size_t i) { return lane[i].ranks; }),
                                          chosen([&](std::size_t i) { return lane[i].orders; }),
                                          chosen([&](std::size_t i) { return lane[i].lengths; })};
        bits = bits << residuals.lengths % 32 | residuals.tails();
    }

    // The second word of each head start is put together here, for all at once.
    static_assert(offsetof(HeadStart, surprises) == 6 && offsetof(HeadStart, is_plain) == 7);
    const Column fits = ~unequal(least(shortest / 4, 32U), shortest / 4);
    const Column rest =
        (shortest / 4 | (surprises != 0 ? Column{} + (1U << 16U) : Column{} + (1U << 24U))) & fits;
    for (std::size_t i = 0; i < materials.size(); ++i)
        head_starts[i] = std::bit_cast<HeadStart>(std::array{bits[i], rest[i]});
}

/// `predictor_for(first, count)` gives the one for that many materials from `first` on.
void code_in_columns(std::span<const Material> materials, const auto& predictor_for,
                     HeadStart* head_starts) {
    std::size_t first = 0;
    while (!materials.empty()) {
        const store::ClassLayout* layout = materials.front().now.layout;
        const std::size_t room = std::min(column_size, materials.size());
        std::size_t count = 0;
        while (count < room && materials[count].now.layout == layout &&
               materials[count].rows[2] != nullptr)
            ++count;
        if (count >= column_size_min && !layout->groups.empty() &&
            !layout->groups.front().is_quaternion) {
            code_together(materials.first(count), predictor_for(first, count), head_starts + first);
        } else {
            count = std::max<std::size_t>(count, 1);
            std::fill_n(head_starts + first, count, HeadStart{});
        }
        materials = materials.subspan(count);
        first += count;
    }
}

}  // namespace

void make_head_starts(std::span<const Material> materials, const Predictor& predictor,
                      HeadStart* head_starts) {
    code_in_columns(materials, [&](std::size_t, std::size_t) { return predictor; }, head_starts);
}

void make_head_starts(std::span<const Material> materials, const Baselines* baselines,
                      HeadStart* head_starts) {
    const auto predictor_for = [&](std::size_t first, std::size_t count) {
        const auto column = [&](auto member) {
            const auto at = [&](std::size_t i) {
                return static_cast<Word>(baselines[first + std::min(i, count - 1)].*member);
            };
            return Column{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
        };
        return BasicPredictor(column(&Baselines::age), column(&Baselines::first_gap),
                              column(&Baselines::second_gap));
    };
    code_in_columns(materials, predictor_for, head_starts);
}

}  // namespace ambit::protocol

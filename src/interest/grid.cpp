#include "interest/grid.hpp"

#include <absl/hash/hash.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace ambit::interest {
namespace {

// A cell that once held a crowd gives its memory back; ordinary ones keep theirs for the next use.
constexpr std::size_t spare_chunks_max = 64;

// A smaller group is quick to search wherever it is.
constexpr std::uint32_t layer_members_min = 256;

std::int32_t floor_divide(std::int32_t value, std::int32_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

void leave_room(std::vector<Chunk>& chunks) {
    const std::size_t wanted = chunks.size() + std::min<std::size_t>(chunks.size() - 1, 2);
    if (chunks.capacity() < wanted) chunks.reserve(wanted + wanted / 4);
}

}  // namespace

std::size_t Grid::KeyHash::operator()(const Key& key) const {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(key);
    return absl::HashOf(halves[0], halves[1]);
}

Grid::Grid(const world::Matches& matches, std::uint32_t cell_size)
    : matches_(&matches), cell_size_(std::max(cell_size, 1U)) {}

Grid::Key Grid::key_at(world::Point at, world::Space space, std::uint32_t level,
                       Layer layer) const {
    Key key{
        0, 0, space, static_cast<std::uint8_t>(level), layer, matches_->global_of(space) == space};
    if (level == top_level) return key;
    const auto size = static_cast<std::int32_t>(cell_size_ << level);
    key.column = floor_divide(at.x, size);
    key.row = floor_divide(at.y, size);
    return key;
}

Grid::Key Grid::key_of(const world::Place& place, Layer layer) const {
    std::uint32_t level = place.reach() == world::Place::everywhere ? top_level : 0;
    while (level < top_level && cell_size_ << level < place.reach()) ++level;
    return key_at(place.at, place.space, level, layer);
}

std::uint64_t Grid::locality(const world::Place& eye) const {
    // Along bands four cells wide, within each dimension.
    const Key key = key_at(eye.at, eye.space, 0);
    const auto low = [](std::int32_t value) {
        return std::uint64_t{static_cast<std::uint16_t>(value)};
    };
    return std::uint64_t{key.space} << 48U | low(key.row >> 2) << 32U | low(key.column) << 16U |
           low(key.row);
}

Grid::Neighbourhood Grid::neighbourhood(const world::Place& eye) const {
    const Key key = key_at(eye.at, eye.space, 0);
    return {key.column, key.row, key.space, matches_->global_of(key.space), virtual_cells_made_};
}

bool Grid::could_give_layer(const world::World& world, world::Bucket group) const {
    return free_layers_ != 0 && layer_of(group) == shared_layer &&
           world.groups().at(group).member_count >= layer_members_min;
}

void Grid::give_layer(const world::World& world, world::Bucket group) {
    if (!could_give_layer(world, group)) return;
    const auto layer = static_cast<Layer>(*SetBits(free_layers_));
    free_layers_ &= free_layers_ - 1;
    layers_[layer].cap = world.groups().at(group).settings.max_entities_in_stream;
    group_layers_.resize(world.groups().bucket_limit(), shared_layer);
    group_layers_[group] = layer;
    for (const EntityIndex member : world.members_of(group)) reseat(world, member);
}

void Grid::take_layer(world::Bucket group) {
    if (layer_of(group) != shared_layer)
        free_layers_ |= 1U << std::exchange(group_layers_[group], shared_layer);
}

void Grid::update(const world::World& world, std::span<const EntityIndex> moved) {
    const auto places = world.places();
    seats_.resize(places.size());
    const auto traits = world.traits();
    for (const EntityIndex entity : moved) {
        const world::Point at = places[entity].at;
        const Seat seat = seats_[entity];
        if (!traits[entity].only_moved || !cells_[seat.cell].covers(at)) {
            reseat(world, entity);
            continue;
        }
        Chunk& chunk = cells_[seat.cell].chunks[seat.index / Chunk::size];
        chunk.x[seat.index % Chunk::size] = at.x;
        chunk.y[seat.index % Chunk::size] = at.y;
    }
}

void Grid::reseat(const world::World& world, EntityIndex entity) {
    const world::Place& place = world.places()[entity];
    if (place.reach() == 0 && !world.store().alive(entity)) return remove(entity);
    const Seat& seat = seats_[entity];
    const Key key = key_of(place, layer_of(world.traits()[entity].bucket));
    if (seat.cell == no_cell || cells_[seat.cell].key != key) {
        remove(entity);
        insert(entity, key);
        // Room is left when a cell is populated, so that walking in later does not allocate.
        if (key.layer == real_layer && !world.traits()[entity].only_moved)
            leave_room(cells_[seat.cell].chunks);
    }
    Chunk& chunk = cells_[seat.cell].chunks[seat.index / Chunk::size];
    const std::uint32_t lane = seat.index % Chunk::size;
    chunk.x[lane] = place.at.x;
    chunk.y[lane] = place.at.y;
    const bool unseen = place.reach() == 0 && world.traits()[entity].unseen;
    chunk.bound[lane] = unseen ? Chunk::unused : Chunk::bound_for(place.reach());
}

void Grid::insert(EntityIndex entity, const Key& key) {
    const auto [found, is_new] = index_.try_emplace(key);
    if (is_new) {
        if (free_cells_.empty()) {
            free_cells_.push_back(static_cast<std::uint32_t>(cells_.size()));
            cells_.emplace_back();
        }
        found->second = free_cells_.back();
        free_cells_.pop_back();
        Cell& made = cells_[found->second];
        made.key = key;
        made.width = key.level == top_level ? 0 : cell_size_ << key.level;
        const auto width = static_cast<std::int32_t>(made.width);
        made.corner = {key.column * width, key.row * width};
        count(key, +1);
    }
    Cell& cell = cells_[found->second];
    if (cell.size % Chunk::size == 0) {
        // By a quarter, where doubling would waste much of a world that is mostly at rest.
        const std::size_t chunks = cell.chunks.size();
        if (chunks == cell.chunks.capacity()) cell.chunks.reserve(chunks + 1 + chunks / 4);
        cell.chunks.emplace_back();
    }
    cell.chunks.back().entity[cell.size % Chunk::size] = entity;
    seats_[entity] = {found->second, cell.size++};
}

void Grid::remove(EntityIndex entity) {
    const Seat seat = seats_[entity];
    if (seat.cell == no_cell) return;
    Cell& cell = cells_[seat.cell];
    Chunk& hole = cell.chunks[seat.index / Chunk::size];
    Chunk& last = cell.chunks.back();
    const std::uint32_t to = seat.index % Chunk::size;
    const std::uint32_t from = --cell.size % Chunk::size;
    hole.x[to] = last.x[from];
    hole.y[to] = last.y[from];
    hole.bound[to] = last.bound[from];
    hole.entity[to] = last.entity[from];
    last.bound[from] = Chunk::unused;
    seats_[hole.entity[to]].index = seat.index;
    seats_[entity] = {};
    last.entity[from] = 0;

    if (from == 0) cell.chunks.pop_back();
    if (cell.chunks.capacity() > spare_chunks_max + 4 * cell.chunks.size())
        cell.chunks.shrink_to_fit();
    if (cell.size == 0) {
        index_.erase(cell.key);
        free_cells_.push_back(seat.cell);
        count(cell.key, -1);
    }
}

void Grid::count(const Key& key, int change) {
    LayerState& layer = layers_[key.layer];
    std::uint32_t& cells = layer.cell_counts[key.kind][key.level];
    cells += static_cast<std::uint32_t>(change);
    layer.levels_in_use[key.kind] &= ~(1U << key.level);
    if (cells != 0) layer.levels_in_use[key.kind] |= 1U << key.level;
    layers_in_use_ &= ~(1U << key.layer);
    if ((layer.levels_in_use[0] | layer.levels_in_use[1]) != 0) layers_in_use_ |= 1U << key.layer;
    if (change > 0 && key.layer != real_layer) ++virtual_cells_made_;
}

std::array<Grid::Key, 2> Grid::corners(world::Point centre, std::int64_t range, world::Space space,
                                       std::uint32_t level, Layer layer) const {
    const auto corner = [&](std::int64_t offset) {
        const auto shift = [&](std::int32_t at) {
            constexpr auto extent = static_cast<std::int64_t>(world::GroundPlane::extent);
            return static_cast<std::int32_t>(std::clamp(at + offset, -extent, extent));
        };
        return key_at({shift(centre.x), shift(centre.y)}, space, level, layer);
    };
    return {corner(-range), corner(range)};
}

void Grid::list_cells(const std::array<Key, 2>& corners, float cutoff,
                      std::vector<CellView>& cells) const {
    const auto& [first, last] = corners;
    Key key = first;
    for (; key.row <= last.row; ++key.row) {
        for (key.column = first.column; key.column <= last.column; ++key.column) {
            const auto found = index_.find(key);
            if (found != index_.end()) cells.push_back({cells_[found->second].chunks, cutoff});
        }
    }
}

void Grid::cells_near(Layer layer, world::Space space, world::Point eye, float cutoff,
                      std::uint32_t skin, std::vector<CellView>& cells) const {
    cells.clear();
    const auto farthest = static_cast<std::int64_t>(std::min(std::sqrt(cutoff), 2e9F)) + 1;
    for (std::size_t kind = 0; kind < 2; ++kind) {
        for (const std::uint32_t level : SetBits(layers_[layer].levels_in_use[kind])) {
            const std::int64_t range =
                std::min((std::int64_t{cell_size_} << level) + skin, farthest);
            list_cells(
                corners(eye, range, kind == 0 ? space : matches_->global_of(space), level, layer),
                level == top_level ? Chunk::no_cutoff : cutoff, cells);
        }
    }
}

bool Grid::cells_around(world::Space space, world::Point centre, std::uint32_t range,
                        std::size_t& lookups, std::vector<CellView>& cells) const {
    const std::size_t kind = matches_->global_of(space) == space ? 1 : 0;
    for (const std::uint32_t layer : SetBits(layers_in_use_)) {
        for (const std::uint32_t level : SetBits(layers_[layer].levels_in_use[kind])) {
            const auto square = corners(centre, range, space, level, static_cast<Layer>(layer));
            const auto& [first, last] = square;
            const auto count = static_cast<std::uint64_t>(
                std::int64_t{last.column - first.column + 1} * (last.row - first.row + 1));
            if (count > lookups) return false;
            lookups -= count;
            list_cells(square, Chunk::no_cutoff, cells);
        }
    }
    return true;
}

}  // namespace ambit::interest

#include "server/record_batch.hpp"

#include "base/headroom.hpp"
#include "interest/range_tests.hpp"

namespace ambit::server {
namespace {

constexpr unsigned run_place_bits = 14;

}  // namespace

void RecordBatch::begin_tick(const interest::Faces& faces, const DeltaSheets& sheets, Tick tick) {
    sheets_ = &sheets;
    demand_ = {};
    cache_.begin_tick(faces, tick);
    runs_.clear();
}

void RecordBatch::begin(std::size_t words, Joining joining) {
    if (last_blocks_.size() < words) {
        grow_to(last_blocks_, 2 * words);
        for (Section& section : sections_) section.records.resize(last_blocks_.size() * word_bits);
        unjoined_.reserve(last_blocks_.size());
    }
    cache_.begin_deltas(last_blocks_.size() * word_bits);
    sections_[0].count = sections_[1].count = bits_ = 0;
    joining_ = joining;
    has_runs_ = false;
}

// Where every view is different, as in a city, this spares the search for a run.
inline bool RecordBatch::looks_like_last(std::size_t word, std::uint64_t slots,
                                         const Sources& sources) {
    const std::uint64_t fingerprint = slots ^ sources[*SetBits(slots)];
    return std::exchange(last_blocks_[word], fingerprint) == fingerprint;
}

inline std::size_t RecordBatch::run_for(std::uint64_t key) {
    run_places_.resize(std::size_t{1} << run_place_bits);
    std::uint16_t& place = run_places_[key * 0x9e37'79b9'7f4a'7c15 >> (64 - run_place_bits)];
    if (place < runs_.size() && runs_[place].key == key) return place;
    if (runs_.size() == run_places_.size()) return place;
    place = static_cast<std::uint16_t>(runs_.size());
    runs_.emplace_back();
    return place;
}

inline void RecordBatch::add_deltas(std::uint64_t slots, const Sources& sources,
                                    protocol::Confirmed confirmed) {
    Encoded* out = sections_[0].take(count_bits(slots));
    const bool is_face =
        interest::Faces::index_of(sources[*SetBits(slots)]) != sources[*SetBits(slots)];
    const std::size_t age = is_face ? 0 : sheets_->age_for(confirmed);
    demand_[age] += count_bits(slots);
    if (!sheets_->has_sheet(age)) {
        RecordCache::Request* request = cache_.request(count_bits(slots));
        for (const std::uint32_t index : SetBits(slots))
            *request++ = {sources[index], false, confirmed, out++};
        return;
    }
    const std::span<const Encoded> sheet = sheets_->sheet(age);
    std::size_t bits = 0;
    for (const std::uint32_t index : SetBits(slots)) {
        const Encoded record = *out = DeltaSheets::entry_in(sheet, sources[index]);
        if (record.bits() == 0) [[unlikely]]
            *cache_.request(1) = {sources[index], false, confirmed, out};
        bits += record.bits();
        ++out;
    }
    bits_ += bits;
}

void RecordBatch::look_for_resting() {
    std::size_t bits = 0;
    for (RecordCache::Request& request : cache_.requests()) {
        const Encoded record = *request.out = sheets_->at_rest(request.source, request.confirmed);
        request.is_met = record.bits() != 0;
        bits += record.bits();
    }
    bits_ += bits;
    cache_.weed_requests();
}

void RecordBatch::add_steady(std::size_t word, std::uint64_t slots, const Sources& sources,
                             const RecordCache::Basis& basis) {
    Section& steady = sections_[0];
    const std::span records(&steady.records[steady.count], count_bits(slots));
    if (joining_ == Joining::allowed && looks_like_last(word, slots, sources) && basis.is_keyed()) {
        const std::uint64_t key = basis.key() | word;
        const std::size_t place = run_for(key);
        Run& run = runs_[place];
        if (run.key != key || run.slots != slots || !interest::are_equal(run.sources, sources)) {
            run = {key, slots, {}, sources};
            unjoined_.push_back({place, records});
        } else if (run.joined.bits() > 0) {
            has_runs_ = true;
            return add(true, run.joined);
        }
    }
    add_deltas(slots, sources, basis.confirmed());
}

void RecordBatch::finish() {
    bits_ += cache_.finish_deltas();
    // In order, so that of two blocks which wanted one place, the later has it.
    for (const auto& [run, records] : unjoined_) runs_[run].joined = cache_.join(records);
    unjoined_.clear();
}

void RecordBatch::put(wire::BitWriter& out) const {
    for (const Section& section : sections_)
        cache_.put_all(out, {section.records.data(), section.count});
}

}  // namespace ambit::server

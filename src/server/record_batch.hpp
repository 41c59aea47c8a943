// The records of one datagram, while it is being put together.
//
// Clients that see the same entities mostly have them in the same slots. A block's steady records
// are then the same bits for all who have the same baselines, and are joined into a *run* once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/delta_sheets.hpp"
#include "server/record_cache.hpp"

namespace ambit::server {

/// One thread's.
class RecordBatch {
public:
    using Sources = std::array<Source, word_bits>;
    /// Whether a run may stand for several records.
    enum class Joining : std::uint8_t { allowed, never };

    void begin_tick(const interest::Faces& faces, const DeltaSheets& sheets, Tick tick);
    const DeltaSheets::Demand& demand() const { return demand_; }
    RecordCache& cache() { return cache_; }
    const RecordCache& cache() const { return cache_; }

    /// Empties it, for records of slots in the first `words` blocks.
    void begin(std::size_t words, Joining joining);
    /// Adds deltas for steady slots of one block.
    void add_steady(std::size_t word, std::uint64_t slots, const Sources& sources,
                    const RecordCache::Basis& basis);
    /// The same for slots that are not steady, with each one's confirmed ticks.
    void add_others(std::uint64_t slots, const Sources& sources, const protocol::Confirmed* ticks) {
        Encoded* out = sections_[1].take(count_bits(slots));
        RecordCache::Request* request = cache_.request(count_bits(slots));
        for (const std::uint32_t index : SetBits(slots))
            *request++ = {sources[index], false, ticks[index], out++};
    }
    /// Call after those, if many are likely to be at rest.
    void look_for_resting();
    /// These two add one record, of a slot that is steady or not.
    void add_delta(bool steady, Source source, protocol::Confirmed confirmed) {
        *cache_.request(1) = {source, false, confirmed, sections_[steady ? 0 : 1].take(1)};
    }
    void add(bool steady, Encoded record) {
        *sections_[steady ? 0 : 1].take(1) = record;
        bits_ += record.bits();
    }
    void finish();

    /// May be false until `finish`, though they take more.
    bool exceeds(std::size_t bits_max) {
        constexpr std::size_t requests_max = 256;
        if (cache_.requests().size() > requests_max) bits_ += cache_.finish_deltas();
        return bits_ > bits_max;
    }
    /// After `finish`.
    std::size_t bits() const { return bits_; }
    void put(wire::BitWriter& out) const;
    /// Whether a run stands for some of its records.
    bool has_runs() const { return has_runs_; }
    /// In the order of the wire. Without runs, each is one record.
    const Encoded& operator[](std::size_t index) { return at(index); }
    /// Leaves one out, and the others at their indices.
    void remove(std::size_t index) { bits_ -= std::exchange(at(index), {}).bits(); }

private:
    struct Section {
        std::vector<Encoded> records;
        std::size_t count = 0;

        Encoded* take(std::size_t more) {
            return records.data() + std::exchange(count, count + more);
        }
    };
    struct Run {
        std::uint64_t key = 0, slots = 0;
        Encoded joined;
        Sources sources{};
    };
    struct Unjoined {
        std::size_t run;
        std::span<const Encoded> records;
    };

    Encoded& at(std::size_t index) {
        const std::size_t steady = sections_[0].count;
        return index < steady ? sections_[0].records[index] : sections_[1].records[index - steady];
    }
    bool looks_like_last(std::size_t word, std::uint64_t slots, const Sources& sources);
    void add_deltas(std::uint64_t slots, const Sources& sources, protocol::Confirmed confirmed);
    std::size_t run_for(std::uint64_t key);

    RecordCache cache_;
    const DeltaSheets* sheets_ = nullptr;
    DeltaSheets::Demand demand_{};
    std::array<Section, 2> sections_;
    std::size_t bits_ = 0;
    Joining joining_ = Joining::never;
    bool has_runs_ = false;

    /// This tick's, and by a hash of the key where one may be among them.
    std::vector<Run> runs_;
    std::vector<std::uint16_t> run_places_;
    std::vector<Unjoined> unjoined_;
    /// By block, a fingerprint of the last client's.
    std::vector<std::uint64_t> last_blocks_;
};

}  // namespace ambit::server

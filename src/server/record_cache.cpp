#include "server/record_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/headroom.hpp"
#include "base/prefetch.hpp"

namespace ambit::server {
namespace {

// Clients that share records take their turns close together, so the table need not hold them all,
// and one this small stays in the processor's cache.
constexpr std::size_t table_entries_max = 1U << 13U;
// A tiny world has too few clients to need them all, and starts sooner without.
constexpr std::size_t entries_per_entity = 256;

}  // namespace

void RecordCache::begin_tick(const interest::Faces& faces, Tick tick) {
    faces_ = &faces;
    const bool keys_wrap = (std::exchange(tick_, tick) ^ tick) >> 8U != 0;
    long_bytes_ = 0;
    const std::size_t wanted =
        std::min(table_entries_max, (faces.entities().alive_count() + 1) * entries_per_entity);
    if (keys_wrap || entries_.size() < wanted) {
        entries_.assign(std::max(entries_.size(), std::bit_ceil(wanted)), {});
        index_mask_ = entries_.size() - 1;
    }
}

template <class Write>
Encoded RecordCache::encode(Write write) {
    if (long_records_.size() < long_bytes_ + protocol::record_buffer_bytes) {
        long_records_.resize(2 * (long_bytes_ + protocol::record_buffer_bytes));
    }
    wire::BitWriter out = next_writer();
    write(out);
    const std::size_t bits = out.bits();
    assert(bits <= protocol::record_bits_max);
    if (bits <= Encoded::inline_bits_max) return {out.last_bits(), bits};
    const Encoded record(long_bytes_, bits);
    long_bytes_ += wire::bytes_for(bits);
    return record;
}

template <class Write>
Encoded RecordCache::shared(Source source, Tick age, std::uint32_t gaps, Write write) {
    if (age > keyed_age_max) return encode(write);
    const std::uint64_t key = key_for(tick_, age, gaps) | source;
    Entry& entry = entries_[place_of(key) & index_mask_];
    if (entry.key != key) entry = {key, encode(write)};
    return entry.record;
}

void RecordCache::begin_deltas(std::size_t count) {
    grow_to(requests_, count);
    grow_to(baselines_, count);
    grow_to(materials_, count);
    grow_to(head_starts_, count);
}

[[gnu::always_inline]] inline protocol::Material RecordCache::material_for(
    Source source, const std::array<Tick, 3>& ticks) const {
    const store::Store& store = faces_->store_of(source);
    const EntityIndex entity = interest::Faces::index_of(source);
    const auto [now, rows] = store.recall(entity, ticks);
    if (now.plain_changed > ticks[0]) {
        prefetch_line(now.changed);
        prefetch_line(now.row + now.layout->tracked_words);
    }
    for (const store::Word* row : {now.row, rows[0], rows[1], rows[2]}) prefetch_line(row);
    return {now, rows};
}

// Whether a request is met is a coin toss on a lossy network, so nothing branches on it. Weeding
// is a loop of its own, since a load may wait for an earlier store whose address is not yet known.
void RecordCache::weed_requests() {
    Request* kept = requests_.data();
    for (const Request& request : requests()) {
        const bool is_met = request.is_met;
        *kept = request;
        kept += is_met ? 0 : 1;
    }
    request_count_ = static_cast<std::size_t>(kept - requests_.data());
}

inline std::size_t RecordCache::look_up_requests() {
    const Entry* entries = entries_.data();
    const std::size_t index_mask = index_mask_;
    const Tick tick = tick_;
    std::size_t bits = 0;
    for (Request& request : requests()) {
        const std::uint64_t key = key_for(tick, {request.confirmed, tick}) | request.source;
        const Entry entry = entries[place_of(key) & index_mask];
        request.is_met = entry.key == key;
        *request.out = entry.record;
        bits += entry.record.bits() * std::size_t{request.is_met};
    }
    weed_requests();
    return bits;
}

// Encoding mostly waits for memory, so each step of the way is asked for first.
inline void RecordCache::gather_materials() {
    const auto misses = requests();
    for (const Request& miss : misses)
        faces_->store_of(miss.source).prefetch(interest::Faces::index_of(miss.source));
    protocol::Confirmed confirmed;
    protocol::Baselines baselines;
    std::array<Tick, 3> ticks{};
    for (std::size_t i = 0; i < misses.size(); ++i) {
        if (misses[i].confirmed != confirmed) {
            confirmed = misses[i].confirmed;
            baselines = {confirmed, tick_};
            ticks = baselines.ticks(tick_);
        }
        baselines_[i] = baselines;
        materials_[i] = material_for(misses[i].source, ticks);
    }
}

Encoded RecordCache::encode_delta(const protocol::Material& material, protocol::HeadStart start,
                                  Source source, const protocol::Baselines& baselines) {
    const Tick since = tick_ - baselines.age;
    return encode([&](wire::BitWriter& out) {
        if (material.rows[2] != nullptr) [[likely]] {
            put_delta(out, material.now, material.rows, protocol::Predictor(baselines), since,
                      start);
            if (out.bits() <= protocol::record_bits_max) return;
        }
        out = next_writer();
        protocol::put_absolute(out, snapshot(source), since, true, class_count());
    });
}

// From the material and the head start at `index`.
inline Encoded RecordCache::finish_delta(std::size_t index, Source source,
                                         const protocol::Baselines& baselines) {
    const protocol::HeadStart start = head_starts_[index];
    return is_whole_delta(start, materials_[index], tick_ - baselines.age)
               ? Encoded(start.bits, start.length)
               : encode_delta(materials_[index], start, source, baselines);
}

void RecordCache::encode_ahead(std::span<const EntityIndex> entities, protocol::Confirmed confirmed,
                               Encoded* by_entity) {
    begin_deltas(entities.size());
    const protocol::Baselines baselines(confirmed, tick_);
    const std::array<Tick, 3> ticks = baselines.ticks(tick_);
    std::size_t count = 0;
    for (const EntityIndex entity : entities) {
        // What is at rest is in few clients' steady slots.
        if (faces_->entities().last_move(entity) != tick_) continue;
        requests_[count].source = entity;
        materials_[count++] = material_for(entity, ticks);
    }
    make_head_starts(std::span(materials_).first(count), protocol::Predictor(baselines),
                     head_starts_.data());
    for (std::size_t i = 0; i < count; ++i) {
        const Source entity = requests_[i].source;
        by_entity[entity] = finish_delta(i, entity, baselines).if_portable();
    }
}

Encoded RecordCache::encode_at_rest(EntityIndex entity) {
    const protocol::Baselines baselines(protocol::Confirmed(tick_ - 1), tick_);
    return encode_delta(material_for(entity, baselines.ticks(tick_)), {}, entity, baselines)
        .if_portable();
}

std::size_t RecordCache::finish_deltas() {
    if (request_count_ == 0) return 0;
    std::size_t bits = look_up_requests();
    gather_materials();
    const std::size_t count = std::exchange(request_count_, 0);
    make_head_starts(std::span(materials_).first(count), baselines_.data(), head_starts_.data());
    for (std::size_t i = 0; i < count; ++i) {
        const Request& miss = requests_[i];
        const Encoded record = *miss.out = finish_delta(i, miss.source, baselines_[i]);
        bits += record.bits();
        const std::uint64_t key = key_for(tick_, baselines_[i]) | miss.source;
        if (baselines_[i].age <= keyed_age_max)
            entries_[place_of(key) & index_mask_] = {key, record};
    }
    return bits;
}

Encoded RecordCache::keyframe(Source source, EntityIndex entity, std::uint32_t visit) {
    return shared(source, visit, keyframe_gaps, [&](wire::BitWriter& out) {
        protocol::put_keyframe(out, snapshot(source),
                               {faces_->entities().id_of(entity), visit,
                                faces_->world().traits()[entity].has_extras()},
                               class_count());
    });
}

Encoded RecordCache::absolute(Source source, std::optional<Tick> since, bool established) {
    return shared(source, since ? tick_ - *since : 0, established ? absolute_gaps : follow_up_gaps,
                  [&](wire::BitWriter& out) {
                      protocol::put_absolute(out, snapshot(source), since, established,
                                             class_count());
                  });
}

Encoded RecordCache::leave(bool established, StreamOutReason reason) {
    return encode([&](wire::BitWriter& out) { protocol::put_leave(out, established, reason); });
}

Encoded RecordCache::join(std::span<const Encoded> records) {
    std::size_t bits = 0;
    for (const Encoded record : records) bits += record.bits();
    if (bits > protocol::record_bits_max) return {};
    return encode([&](wire::BitWriter& out) { put_all(out, records); });
}

void RecordCache::put_all(wire::BitWriter& out, std::span<const Encoded> records) const {
    out.put_locally([&](wire::BitWriter& local) {
        const auto put_one = [&](Encoded record) {
            if (record.bits() <= Encoded::inline_bits_max) {
                local.put(record.content(), record.bits());
            } else {
                local.put_bits(&long_records_[record.content()], record.bits());
            }
        };
        for (std::size_t i = 1; i < records.size(); i += 2) {
            const Encoded first = records[i - 1], second = records[i];
            const std::uint32_t bits = first.bits() + second.bits();
            if (bits <= Encoded::inline_bits_max) [[likely]] {
                local.put(first.content() << second.bits() | second.content(), bits);
            } else {
                put_one(first);
                put_one(second);
            }
        }
        put_one(records.size() % 2 != 0 ? records.back() : Encoded());
    });
}

}  // namespace ambit::server

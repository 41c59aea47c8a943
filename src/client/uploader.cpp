#include "client/uploader.hpp"

#include <algorithm>

#include "store/field_errors.hpp"

namespace ambit::client {
namespace {

using namespace std::chrono_literals;

// One tick's upload. What does not fit goes first on the next tick.
constexpr std::size_t datagrams_max = 16;
constexpr std::size_t datagram_room = datagram_bytes_min + wire::BitWriter::slack_bytes;

// A receipt for anything older is ignored, and the writes are simply sent again.
constexpr std::size_t remembered_max = 1024;

// With no writes to confirm, a receipt is still wanted this often to measure the round trip.
constexpr Time ping_interval = 2s;

bool is_after(std::uint32_t sequence, std::uint32_t other) {
    return static_cast<std::int32_t>(sequence - other) > 0;
}

}  // namespace

Draft& Uploader::draft_of(const Entity& entity) {
    Draft& draft = drafts_.try_emplace(entity.id, entity).first->second;
    if (!draft.holds_for(entity)) draft = Draft(entity);
    return draft;
}

void Uploader::queue_large(EntityId entity, Draft& draft, const store::FieldLayout& field) {
    if (field.storage != store::Storage::large || draft.unsent[field.index]) return;
    draft.unsent[field.index] = true;
    unsent_.push({entity, field.index});
}

Status Uploader::write(const Entity& entity, const store::FieldLayout& field, Values values) {
    Draft& draft = draft_of(entity);
    // Others write to an ownerless entity too, so even the same value again is news.
    Status written = draft.write(field, values, ++write_count_, !entity.standing().owner);
    if (draft.last_write(field) == write_count_) queue_large(entity.id, draft, field);
    return written;
}

Result<ItemId> Uploader::edit(Entity& entity, const store::FieldLayout& field,
                              store::ItemChange change, Values values) {
    if (entity.large.epoch != entity.standing().epoch) {
        return Error{Errc::not_allowed,
                     name_of(*entity.layout, field) +
                         " cannot be edited until the server's items have arrived"};
    }
    Draft& draft = draft_of(entity);
    auto edited = draft.edit(field, entity.large.collections[field.place], change, values);
    if (edited) queue_large(entity.id, draft, field);
    return edited;
}

std::optional<store::ConstRow> Uploader::own_row(const Entity& entity,
                                                 const store::FieldLayout& field) const {
    const auto found = drafts_.find(entity.id);
    if (found == drafts_.end()) return std::nullopt;
    const Draft& draft = found->second;
    const std::uint64_t lapsed = entity.standing().owner ? 0 : draft.received;
    if (!draft.holds_for(entity) || draft.last_write(field) <= lapsed) return std::nullopt;
    return draft.row();
}

void Uploader::copy_last_writes(const Entity& entity, Word* row) const {
    const auto found = drafts_.find(entity.id);
    if (found == drafts_.end() || &found->second.layout() != entity.layout) return;
    for (const store::FieldLayout& field : entity.layout->fields) {
        if (field.storage == store::Storage::tracked && found->second.last_write(field) != 0)
            std::copy_n(found->second.row().words + field.first, field.words, row + field.first);
    }
}

std::optional<Time> Uploader::apply(const protocol::Receipt& receipt, Time now) {
    const std::uint32_t newest =
        header_.sequence - static_cast<std::uint16_t>(header_.sequence - receipt.sequence);
    for (; !carried_.empty() && !is_after(carried_.front().sequence, newest); carried_.pop()) {
        const Carried& carried = carried_.front();
        const auto draft = drafts_.find(carried.entity);
        if (newest - carried.sequence <= receipt.run && draft != drafts_.end()) {
            draft->second.received = std::max(draft->second.received, carried.write);
        }
    }
    last_receipt_ = now;
    while (!sent_.empty() && is_after(newest, sent_.front().sequence)) sent_.pop();
    if (sent_.empty() || sent_.front().sequence != newest) return std::nullopt;
    return now - sent_.front().at - receipt.held;
}

void Uploader::flush(const Replica& replica, const protocol::Ledger& ledger, Time now,
                     protocol::Outbox& outbox, std::vector<Outgoing>& datagrams) {
    // A new epoch overrules whatever was written in the old one.
    std::erase_if(drafts_, [&](const auto& item) {
        const Entity* entity = replica.find(item.first);
        return entity == nullptr || !item.second.holds_for(*entity);
    });
    const std::chrono::duration<double> elapsed = now - last_flush_.value_or(now - 1s);
    const double earned = std::min(elapsed.count(), 1.0) * protocol::large_upload_bytes_per_second;
    large_credit_ = std::min(large_credit_, 0.0) + earned;
    last_flush_ = now;
    send_large(outbox);
    header_.ack.describe(ledger);

    std::array<std::size_t, datagrams_max> ends{};
    std::size_t count = 0;
    std::optional<wire::BitWriter> out;
    used_ = 0;
    const auto finish = [&] {
        protocol::put_upload_end(*out);
        used_ += out->bytes().size();
        ends[count++] = used_;
        out.reset();
    };
    auto next = drafts_.lower_bound(std::exchange(resume_at_, {}));
    for (std::size_t i = 0; i < drafts_.size(); ++i, ++next) {
        if (next == drafts_.end()) next = drafts_.begin();
        auto& [entity, draft] = *next;
        const std::size_t bits = encode(entity, draft);
        if (bits == 0) continue;
        if (!out) out = begin_datagram(now, true);
        if (wire::bytes_for(out->bits() + bits + 1) > datagram_bytes_min) {
            finish();
            if (count == datagrams_max) {
                resume_at_ = entity;
                break;
            }
            // The first datagram has the gaps, which could leave no room for a long update.
            header_.ack = {ledger.horizon(), {}};
            out = begin_datagram(now, true);
        }
        out->put_bits(update_.data(), bits);
        carried_.push({header_.sequence, entity, write_count_});
    }
    if (!out && count == 0) out = begin_datagram(now, false);
    if (out) finish();
    for (std::size_t i = 0, start = 0; i < count; start = ends[i++]) {
        datagrams.push_back(
            {{}, Channel::datagram, Bytes(datagrams_).subspan(start, ends[i] - start)});
    }
}

wire::BitWriter Uploader::begin_datagram(Time now, bool has_updates) {
    ++header_.sequence;
    header_.wants_receipt = has_updates || !last_receipt_ || now - *last_receipt_ >= ping_interval;
    if (sent_.size() == remembered_max) sent_.pop();
    sent_.push({header_.sequence, now});
    while (!carried_.empty() && is_after(sent_.front().sequence, carried_.front().sequence)) {
        carried_.pop();
    }
    if (datagrams_.size() < used_ + datagram_room) datagrams_.resize(used_ + datagram_room);
    wire::BitWriter out({&datagrams_[used_], datagram_room});
    protocol::put_upload_header(out, header_);
    if (controls_ != nullptr) controls_->write(out, used_ == 0);
    return out;
}

std::size_t Uploader::encode(EntityId entity, const Draft& draft) {
    fields_.clear();
    for (const store::FieldLayout& field : draft.layout().fields) {
        if (field.storage != store::Storage::large && draft.last_write(field) > draft.received) {
            fields_.push_back(&field);
        }
    }
    if (fields_.empty()) return 0;
    update_.resize(datagram_room);
    wire::BitWriter out(update_);
    protocol::put_update(out, target_of(entity, draft), fields_, draft.row().words);
    return out.bits();
}

void Uploader::send_large(protocol::Outbox& outbox) {
    for (; !unsent_.empty() && large_credit_ > 0; unsent_.pop()) {
        const auto [entity, index] = unsent_.front();
        const auto found = drafts_.find(entity);
        if (found == drafts_.end() || !found->second.unsent[index]) continue;
        Draft& draft = found->second;
        draft.unsent[index] = false;
        const store::FieldLayout& field = draft.layout().fields[index];
        const std::size_t before = outbox.size();
        protocol::put_large_update(outbox, target_of(entity, draft),
                                   {&field, draft.take_large(field)});
        large_credit_ -= static_cast<double>(outbox.size() - before);
    }
}

protocol::UpdateTarget Uploader::target_of(EntityId entity, const Draft& draft) const {
    const auto number = std::ranges::find(classes_, &draft.layout()) - classes_.begin();
    return {static_cast<std::size_t>(number), classes_.size(), entity, draft.epoch()};
}

}  // namespace ambit::client

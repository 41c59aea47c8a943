#include "server/bulletin.hpp"

#include <iterator>
#include <utility>

namespace ambit::server {

void Bulletin::post(const std::string& subject, Posting posting) {
    if (const auto known = by_subject_.find(subject); known != by_subject_.end()) {
        in_order_.splice(in_order_.end(), in_order_, known->second);
    } else {
        const auto added = in_order_.insert(in_order_.end(), {subject, {}});
        by_subject_.emplace(added->subject, added);
    }
    if (posting.deletion) deletions_.push({posting.number, std::prev(in_order_.end())});
    newest_ = posting.number;
    in_order_.back().posting = std::move(posting);
}

void Bulletin::list(PostingNumber passed, bool fresh, Fifo<const Posting*>& unread) const {
    if (!fresh && newest_ <= passed) return;
    auto next = fresh ? in_order_.begin() : in_order_.end();
    while (next != in_order_.begin() && std::prev(next)->posting.number > passed) --next;
    for (; next != in_order_.end(); ++next) {
        const Posting& posting = next->posting;
        if (!posting.deletion || posting.number > passed) unread.push(&posting);
    }
}

void Bulletin::prune(PostingNumber passed) {
    for (; !deletions_.empty() && deletions_.front().number <= passed; deletions_.pop()) {
        const auto [number, entry] = deletions_.front();
        if (entry->posting.number != number) continue;
        by_subject_.erase(entry->subject);
        in_order_.erase(entry);
    }
}

}  // namespace ambit::server

#include "server/bulletin.hpp"

#include <utility>

namespace ambit::server {

void Bulletin::post(const std::string& subject, Posting posting) {
    auto& entry = *by_subject_.try_emplace(subject).first;
    in_order_.erase(entry.second.number);
    in_order_.emplace_hint(in_order_.end(), posting.number, &entry);
    if (posting.deletion) deletions_.push(posting.number);
    newest_ = posting.number;
    entry.second = std::move(posting);
}

void Bulletin::list(PostingNumber passed, bool fresh, Fifo<const Posting*>& unread) const {
    if (!fresh && newest_ <= passed) return;
    for (auto next = in_order_.upper_bound(fresh ? 0 : passed); next != in_order_.end(); ++next) {
        const Posting& posting = next->second->second;
        if (!posting.deletion || posting.number > passed) unread.push(&posting);
    }
}

void Bulletin::prune(PostingNumber passed) {
    for (; !deletions_.empty() && deletions_.front() <= passed; deletions_.pop()) {
        if (const auto node = in_order_.extract(deletions_.front()))
            by_subject_.erase(by_subject_.find(node.mapped()->first));
    }
}

}  // namespace ambit::server

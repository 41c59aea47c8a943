#include "server/bulletin.hpp"

#include <utility>

#include "wire/text.hpp"

namespace ambit::server {

void Bulletin::post(PostingNumber number, Posting posting) {
    postings_.erase(std::exchange(numbers_[posting.subject], number));
    if (posting.deletion) deletions_.push(number);
    postings_.emplace_hint(postings_.end(), number, std::move(posting));
    newest_ = number;
}

bool Bulletin::read(Bookmark& bookmark, protocol::Outbox& outbox, std::size_t bytes) const {
    if (bookmark.read >= newest_) return true;
    for (auto next = postings_.upper_bound(bookmark.read); next != postings_.end(); ++next) {
        const auto& [number, posting] = *next;
        if (outbox.size() >= bytes) return false;
        if (!posting.deletion || number > bookmark.began)
            put_message(outbox, posting.kind, wire::bytes_of(posting.body));
        bookmark.read = number;
    }
    bookmark.read = newest_;
    return true;
}

void Bulletin::prune(PostingNumber passed) {
    for (; !deletions_.empty() && deletions_.front() <= passed; deletions_.pop()) {
        if (const auto node = postings_.extract(deletions_.front()))
            numbers_.erase(node.mapped().subject);
    }
}

}  // namespace ambit::server

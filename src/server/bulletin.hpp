// What many clients must all learn, whatever they stream: the newest message on each subject, in
// the order of their changes. A reader needs only a bookmark, so a slow one skips versions and
// holds no queue.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>

#include "protocol/message_stream.hpp"

namespace ambit::server {

/// Counts the postings on all of a server's bulletins.
using PostingNumber = std::uint64_t;

struct Bookmark {
    /// The last posting that the reader has passed.
    PostingNumber read = 0;
    /// The last one before it began. It has nothing that the deletions up to there would remove.
    PostingNumber began = 0;
};

class Bulletin {
public:
    struct Posting {
        std::string subject;
        protocol::MessageKind kind;
        std::string body;
        bool deletion;
    };

    bool empty() const { return postings_.empty(); }
    std::size_t deletions() const { return deletions_.size(); }

    void post(PostingNumber number, Posting posting);
    /// Adds messages until the outbox holds `bytes`. True if the reader has then had them all.
    bool read(Bookmark& bookmark, protocol::Outbox& outbox, std::size_t bytes) const;
    /// Forgets the deletions up to a posting that every reader has passed.
    void prune(PostingNumber passed);

private:
    absl::btree_map<PostingNumber, Posting> postings_;
    absl::flat_hash_map<std::string, PostingNumber> numbers_;
    Fifo<PostingNumber> deletions_;
    PostingNumber newest_ = 0;
};

}  // namespace ambit::server

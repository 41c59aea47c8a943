// What many clients must all learn, whatever they stream: the newest message on each subject. A
// change is encoded once, and a slow reader skips versions.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <string>

#include "protocol/message_stream.hpp"

namespace ambit::server {

/// Counts the postings on all of a server's bulletins.
using PostingNumber = std::uint64_t;

/// The next on its subject takes its place in memory, which lasts until a deletion is pruned.
struct Posting {
    PostingNumber number = 0;
    protocol::MessageKind kind{};
    bool deletion = false;
    std::string body;
};

class Bulletin {
public:
    bool empty() const { return by_subject_.empty(); }
    std::size_t deletions() const { return deletions_.size(); }

    void post(const std::string& subject, Posting posting);
    /// Appends what a reader that has `passed` a posting lacks. A `fresh` one has nothing at all.
    void list(PostingNumber passed, bool fresh, Fifo<const Posting*>& unread) const;
    /// Forgets the deletions up to a posting that every reader has passed.
    void prune(PostingNumber passed);

private:
    using Subjects = absl::node_hash_map<std::string, Posting>;

    PostingNumber newest_ = 0;
    Subjects by_subject_;
    absl::btree_map<PostingNumber, const Subjects::value_type*> in_order_;
    Fifo<PostingNumber> deletions_;
};

}  // namespace ambit::server

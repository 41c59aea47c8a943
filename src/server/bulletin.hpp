// What many clients must all learn, whatever they stream: the newest message on each subject. A
// change is encoded once, and a slow reader skips versions.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <list>
#include <string>
#include <string_view>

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
    Bulletin() = default;
    /// A copy would point into the original.
    Bulletin(Bulletin&&) = default;
    Bulletin& operator=(Bulletin&&) = default;

    bool empty() const { return by_subject_.empty(); }
    std::size_t deletions() const { return deletions_.size(); }

    void post(const std::string& subject, Posting posting);
    /// Appends what a reader that has `passed` a posting lacks. A `fresh` one has nothing at all.
    void list(PostingNumber passed, bool fresh, Fifo<const Posting*>& unread) const;
    /// Forgets the deletions up to a posting that every reader has passed.
    void prune(PostingNumber passed);

private:
    struct Entry {
        std::string subject;
        Posting posting;
    };
    using Entries = std::list<Entry>;
    /// It has been overtaken if the entry has another number by now.
    struct Deletion {
        PostingNumber number;
        Entries::iterator entry;
    };

    PostingNumber newest_ = 0;
    Entries in_order_;
    absl::flat_hash_map<std::string_view, Entries::iterator> by_subject_;
    Fifo<Deletion> deletions_;
};

}  // namespace ambit::server

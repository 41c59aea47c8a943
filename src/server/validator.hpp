// The one gate that clients' writes pass, whatever carried them: staleness, owner, authority,
// bounds, rate, cooldown, speed, and then the game's veto. A proposal is applied whole or not at
// all, apart from vetoed fields, and only its values are kept: other clients get bytes encoded
// afresh.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <vector>

#include "server/dialect.hpp"

namespace ambit::server {

class Validator {
public:
    explicit Validator(Realm& realm)
        : realm_(&realm), rates_(realm.layouts, realm.config.tick_rate) {}

    Verdict submit(Session& sender, const protocol::Proposal& proposal);
    void refuse(Session& sender, EntityId entity, Error reason);

private:
    bool is_stale(const Session& sender, const protocol::Proposal& proposal);
    bool may_write(const Session& sender, const protocol::Proposal& proposal) const;
    Status stage(const protocol::Proposal& proposal);
    Status check_edits(const protocol::Proposal& proposal, const store::FieldLayout& field);
    Status check_pace(Session& sender, const protocol::Proposal& proposal, ownership::Pace& pace);
    Status check_speed(const Session& sender, EntityIndex entity,
                       const store::FieldLayout& position, ownership::Pace& pace);
    /// Takes the vetoed fields out of those staged, and gives the first.
    std::optional<Error> ask_game(const Session& sender, EntityId entity);
    void apply(const protocol::Proposal& proposal, ownership::Pace& pace);
    store::ConstRow staged() const { return {words_.data(), texts_.data()}; }

    Realm* realm_;
    Rates rates_;

    /// The proposal in the class's own layout, less the fields that it leaves as they are.
    const store::ClassLayout* layout_ = nullptr;
    std::vector<const store::FieldLayout*> fields_;
    std::vector<store::Word> words_;
    std::vector<std::string> texts_;
    double distance_ = 0;

    struct Replayed {
        std::optional<std::uint32_t> generation;
        std::uint64_t key = 0;
    };
    /// By index: the items as the edits so far would leave them.
    absl::flat_hash_map<std::uint32_t, Replayed> replayed_;
};

}  // namespace ambit::server

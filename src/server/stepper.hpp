// Hands the game each player's input for the coming tick.
#pragma once

#include <vector>

#include "ambit/inputs.hpp"
#include "server/sessions.hpp"

namespace ambit::server {

class Stepper final : Step {
public:
    /// Both must outlive this.
    Stepper(Realm& realm, Sessions& sessions);

    /// Null once every player has had its turn.
    Step* next();
    /// Call as a tick begins. Inputs that the game has not taken are dropped.
    void finish();

private:
    Result<Value> get_value(FieldId field) const override;
    Status set_value(FieldId field, const Value& value) override;
    const store::ClassLayout& layout() const { return realm_->layouts[realm_->player_class.index]; }

    Realm* realm_;
    Sessions* sessions_;
    /// The game may change the list of players between two steps, so this is a copy.
    std::vector<EntityId> turns_;
    std::vector<Value> members_;
    std::vector<store::Word> row_;
};

}  // namespace ambit::server

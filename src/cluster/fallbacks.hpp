// Keeps each client told of a few other servers, for the case that this one dies.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cluster/directory.hpp"
#include "server/border.hpp"

namespace ambit::cluster {

class Fallbacks {
public:
    /// The first two must outlive this.
    Fallbacks(server::Border& border, const Directory& directory, std::string process,
              std::function<Directions()> directions)
        : border_(&border),
          directory_(&directory),
          process_(std::move(process)),
          directions_(std::move(directions)) {}

    void note_welcomed(EntityId player) { untold_.push_back(player); }
    void poll();

private:
    void tell(EntityId player);

    server::Border* border_;
    const Directory* directory_;
    std::string process_;
    std::function<Directions()> directions_;
    std::uint64_t roster_ = 0;
    std::vector<protocol::Way> others_;
    std::size_t next_ = 0;
    std::vector<EntityId> untold_;
};

}  // namespace ambit::cluster

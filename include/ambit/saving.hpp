// Turns an entity into plain data for a game's own database, and back.
//
//     {"class": "vehicle", "dimension": 0,
//      "fields": {"pos": [1, 2, 0], "paint": "red", "cargo": [{"item": 7, "count": 2}]},
//      "meta": {"plain": {}, "synced": {}, "streamSynced": {"plate": "AMB 1"}, "local": {}}}
//
// Everything is keyed by name, enumerators too, so it still loads after fields have been added or
// reordered. Owners, seats, attachments, the match and the group are not part of it.
#pragma once

#include <functional>

#include "ambit/server.hpp"

namespace ambit {

struct ExportOptions {
    /// An entity's id means nothing to another run of the server, so a reference to one is saved
    /// as `{"$entity": key}`, with the game's own key for it. Without this, it is saved as null.
    std::function<Data(EntityId entity)> key_of{};
};

struct ImportOptions {
    /// The reverse of `key_of`; it may give null. Without it, such references load as null.
    std::function<EntityId(const Data& key)> entity_of{};
    /// Skips the fields and record members that the class no longer has, which otherwise fail
    /// with `unknown_field`.
    bool skip_unknown_fields = false;
};

Result<Data> export_entity(const Server& server, EntityId entity,
                           const ExportOptions& options = {});

/// Writes what `data` has to an entity of the same class, such as a player that has just
/// connected, and leaves the rest as it is. A collection, or a kind of metadata, is replaced whole.
/// A failure names the field or key, and changes nothing.
Status import_entity(Server& server, EntityId entity, const Data& data,
                     const ImportOptions& options = {});

/// Whether `data` would load into an entity of the class that it names, which this gives.
Result<ClassId> check_saved(const Schema& schema, const Data& data,
                            const ImportOptions& options = {});

/// Spawns an entity of the class that `data` names, and imports into it. For a virtual entity, make
/// one and use `import_entity`.
Result<EntityId> spawn_imported(Server& server, const Data& data, MatchId match = {},
                                const ImportOptions& options = {});

}  // namespace ambit

// Metadata on a client or a server, where C names the global keys by a null entity.
#pragma once

#include "ambit/messages.hpp"

namespace ambit::capi {

template <class Core>
auto read_meta(const Core& core, EntityId entity, Meta kind, std::string_view key) {
    return entity ? core.meta(entity, kind, key) : core.meta(kind, key);
}

template <class Core>
auto list_meta(const Core& core, EntityId entity, Meta kind) {
    return entity ? core.meta_keys(entity, kind) : core.meta_keys(kind);
}

template <class Core>
auto write_meta(Core& core, EntityId entity, Meta kind, std::string_view key, const Data& value) {
    return entity ? core.set_meta(entity, kind, key, value) : core.set_meta(kind, key, value);
}

template <class Core>
auto erase_meta(Core& core, EntityId entity, Meta kind, std::string_view key) {
    return entity ? core.delete_meta(entity, kind, key) : core.delete_meta(kind, key);
}

}  // namespace ambit::capi

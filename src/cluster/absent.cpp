// Stands in for the rest of this folder where there is no NATS client.
#include "cluster/member.hpp"

namespace ambit {
namespace {

Error no_clusters() { return {Errc::bad_config, "this build of Ambit cannot join a cluster"}; }

}  // namespace

Result<std::unique_ptr<cluster::Member>> cluster::join(Server& /*server*/,
                                                       const ClusterConfig& /*config*/,
                                                       const Host& /*host*/) {
    return no_clusters();
}

Result<ClusterStatus> cluster_status(const ClusterConfig& /*config*/) { return no_clusters(); }

Status drain_server(const ClusterConfig& /*config*/, std::string_view /*server*/,
                    bool /*draining*/) {
    return no_clusters();
}

}  // namespace ambit

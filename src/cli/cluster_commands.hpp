// `ambit cluster status` and `ambit cluster drain`.
#pragma once

#include <filesystem>
#include <string>

#include "ambit/result.hpp"

namespace ambit::cli {

struct ClusterOptions {
    /// The folder of any server of the cluster.
    std::filesystem::path dir = ".";
    /// In place of that folder's settings.
    std::string url;
    bool json = false;
    std::string server;
    bool undo = false;
};

Status print_cluster_status(const ClusterOptions& options);
Status drain(const ClusterOptions& options);

}  // namespace ambit::cli

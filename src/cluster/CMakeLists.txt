ambit_library(cluster_config SOURCES config.cpp USES ambit::base)
if(NOT AMBIT_CLUSTER)
  ambit_library(cluster SOURCES absent.cpp USES ambit::cluster_config ambit::server)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET GLOBAL libnats>=3.4)
ambit_library(cluster
  SOURCES arrivals.cpp broadcast.cpp departures.cpp directory.cpp fallbacks.cpp guests.cpp lease.cpp
    luggage.cpp member.cpp nats/broker.cpp nats/link.cpp nats/queues.cpp placement.cpp records.cpp
    report.cpp
  USES ambit::cluster_config ambit::saving ambit::server)
target_link_libraries(ambit_cluster PRIVATE ambit::net PkgConfig::NATS)

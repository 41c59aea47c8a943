ambit_library(host SOURCES client_host.cpp gateway_endpoint.cpp quic_endpoint.cpp server_host.cpp
  USES ambit::binding ambit::client ambit::config ambit::gateway ambit::saving ambit::server)
target_link_libraries(ambit_host PRIVATE ambit::net ambit::wire)
add_library(ambit::ambit ALIAS ambit_host)

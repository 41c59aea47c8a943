ambit_library(host SOURCES client_host.cpp server_host.cpp
  USES ambit::client ambit::config ambit::server)
target_link_libraries(ambit_host PRIVATE ambit::net ambit::wire)
add_library(ambit::ambit ALIAS ambit_host)

find_package(nlohmann_json REQUIRED)
if(WIN32)
  set(jwt jwt)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(JWT REQUIRED IMPORTED_TARGET GLOBAL libjwt-gnutls>=1.10)
  set(jwt PkgConfig::JWT)
endif()

ambit_library(host
  SOURCES admission.cpp advertising.cpp client_host.cpp endpoint.cpp game_site.cpp inspector_site.cpp ports.cpp quic_endpoint.cpp
    server_host.cpp token_key.cpp tokens.cpp web_endpoints.cpp
  USES ambit::binding ambit::client ambit::cluster ambit::config ambit::gateway ambit::saving ambit::server
    ambit::threads)
target_link_libraries(ambit_host PRIVATE ambit::inspector ambit::net ambit::wire
  nlohmann_json::nlohmann_json ${jwt})
add_library(ambit::ambit ALIAS ambit_host)

# So a program that is only a client takes nothing of the server's, and does not load oneTBB.
set_source_files_properties(client_host.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

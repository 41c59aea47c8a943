ambit_suite(hardening
  SOURCES addresses_test.cpp certificates_test.cpp nginx_test.cpp tokens_test.cpp
    ../commands/process.cpp
  USES ambit::ambit ambit::net)
target_sources(hardening-tests PRIVATE redial_test.cpp ../net/simulated_clock.cpp)

include(../support/testbed.cmake)
target_sources(hardening-tests PRIVATE bad_clients_test.cpp bad_servers_test.cpp)
target_link_libraries(hardening-tests PRIVATE ambit::testbed)

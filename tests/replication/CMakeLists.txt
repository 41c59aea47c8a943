include(../support/testbed.cmake)
find_package(Threads REQUIRED)

ambit_suite(replication
  SOURCES
    bad_bytes_test.cpp budget_test.cpp clock_test.cpp collections_test.cpp conditions_test.cpp
    deltas_test.cpp dimensions_test.cpp executor_test.cpp fields_test.cpp guild.cpp handshake_test.cpp
    interpolation_test.cpp large_fields_test.cpp lifetime_test.cpp loss_test.cpp matches_test.cpp
    older_layouts_test.cpp ownership_test.cpp proposals_test.cpp range_test.cpp rota_test.cpp
    scene.cpp walking_test.cpp
  USES ambit::testbed Threads::Threads)

include(../support/testbed.cmake)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

ambit_suite(inspector
  SOURCES answers_test.cpp explain_test.cpp fair.cpp map_test.cpp measuring_test.cpp
  USES ambit::inspector ambit::testbed ambit::gateway nlohmann_json::nlohmann_json Threads::Threads)

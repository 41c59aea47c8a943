find_package(nlohmann_json REQUIRED)
ambit_suite(cluster
  SOURCES access_test.cpp events_test.cpp fleet.cpp moves_test.cpp outages_test.cpp
    placement_test.cpp ../commands/process.cpp
  USES ambit::ambit ambit::c ambit::net nlohmann_json::nlohmann_json)
add_dependencies(cluster-tests ambit)
target_compile_definitions(cluster-tests PRIVATE AMBIT_PROGRAM="$<TARGET_FILE:ambit>")

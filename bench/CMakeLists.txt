find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_subdirectory(width)

# Inlining across these files would change what is timed.
set(CMAKE_UNITY_BUILD OFF)

ambit_library(bench
  SOURCES acknowledger.cpp actor_class.cpp bodies.cpp checked_pass.cpp inventory.cpp replica_check.cpp scenario.cpp
    motions.cpp stage.cpp trace_workload.cpp traffic.cpp traffic_truth.cpp update_counter.cpp
  USES ambit::binding ambit::server ambit::client ambit::trace fmt::fmt)
target_include_directories(ambit_bench INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

ambit_program(ambit-bench
  SOURCES heap.cpp main.cpp replay_file.cpp report.cpp timed_pass.cpp
  USES ambit::bench ambit::threads CLI11::CLI11 nlohmann_json::nlohmann_json)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The ruler keeps its own flags, whatever the rest of the build uses.
  add_library(ambit_yardstick STATIC yardstick.cpp)
  target_compile_features(ambit_yardstick PRIVATE cxx_std_20)
  target_include_directories(ambit_yardstick PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(ambit_yardstick PRIVATE -O2 -march=x86-64-v3)
  target_compile_definitions(ambit_yardstick INTERFACE AMBIT_HAS_YARDSTICK)
  target_link_libraries(ambit-bench PRIVATE ambit_yardstick)
endif()

ambit_program(ambit-bench-transforms SOURCES engines/transforms.cpp USES ambit::ambit)
target_compile_definitions(ambit-bench-transforms
  PRIVATE AMBIT_WORLD_DIR="${PROJECT_SOURCE_DIR}/tests/engines")

ambit_program(ambit-bench-unreal SOURCES engines/unreal.cpp USES ambit::unreal)

add_subdirectory(quic)
add_subdirectory(interfaces)

ambit_program(ambit-bench-sockets SOURCES peers/sockets.cpp USES ambit::swarm)
if(AMBIT_CLUSTER)
  add_subdirectory(cluster)
endif()

find_package(GTest REQUIRED)

set(CMAKE_UNITY_BUILD ON)

# A browser's stand-ins are the tests'.
ambit_library(swarm SOURCES players.cpp swarm.cpp
  USES ambit::ambit ambit::bench ambit::net GTest::gtest)
target_include_directories(ambit_swarm PRIVATE ${PROJECT_SOURCE_DIR}/tests)

# The echo is made of the transport's own parts.
ambit_program(ambit-bench-quic
  SOURCES city_run.cpp echo_run.cpp echo_server.cpp load.cpp main.cpp meter.cpp
  USES ambit::swarm CLI11::CLI11)
target_include_directories(ambit-bench-quic PRIVATE ${PROJECT_SOURCE_DIR}/src)
# Nothing in it is timed, and CLI11 is slow to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# `Server::tick` and `Server::receive`, which meter.cpp stands in front of.
set(time NSt6chrono8durationIlSt5ratioILl1ELl1000000EEEE)
set(tick _ZN5ambit6Server4tickE${time})
set(receive
  _ZN5ambit6Server7receiveENS_12ConnectionIdENS_7ChannelESt4spanIKhLm18446744073709551615EE${time})
target_compile_definitions(ambit-bench-quic
  PRIVATE AMBIT_TICK_SYMBOL="${tick}" AMBIT_RECEIVE_SYMBOL="${receive}")
target_link_options(ambit-bench-quic
  PRIVATE LINKER:--wrap=${tick},--wrap=${receive},--wrap=sendmmsg,--wrap=recvmmsg)

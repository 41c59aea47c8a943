# Only the `sanitize` preset can link this. The others describe it for the lint.
ambit_program(ambit-fuzz
  SOURCES bunch_targets.cpp game.cpp http3_target.cpp main.cpp player.cpp script.cpp stage.cpp
          stream_targets.cpp value_targets.cpp ../net/simulated_clock.cpp
  USES ambit::client ambit::gateway)
target_include_directories(ambit-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_options(ambit-fuzz PRIVATE -fsanitize=fuzzer)

if(AMBIT_CORE_ONLY)
  # HTTP/3 has no socket, so it can do without the rest of src/net, which is slow to build.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(NGHTTP3 REQUIRED IMPORTED_TARGET libnghttp3>=1.8)
  find_package(absl REQUIRED)
  set(net ${PROJECT_SOURCE_DIR}/src/net)
  file(GLOB http3 CONFIGURE_DEPENDS ${net}/http3/*.cpp)
  ambit_library(net SOURCES ${http3} ${net}/address.cpp ${net}/linux/descriptor.cpp
    ${net}/send_queues.cpp ${net}/site_rules.cpp
    USES ambit::base PkgConfig::NGHTTP3 absl::strings)
endif()
target_link_libraries(ambit-fuzz PRIVATE ambit::net)

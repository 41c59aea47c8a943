# Stands in for the packages that a Linux machine has installed, where scripts/windows-dependencies
# leaves only headers or sources.

add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOMINMAX
  NGHTTP3_STATICLIB NGTCP2_STATICLIB)
# GCC 15 objects to a standard header that this Abseil includes.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-cpp>)
find_package(OpenSSL 3.5 REQUIRED GLOBAL)

# Makes find_package(NAME) content with the targets that are defined here.
function(ambit_provide name)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}Config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}ConfigVersion.cmake
    "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endfunction()

function(ambit_provide_headers name target)
  ambit_provide(${name})
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${AMBIT_DEPENDENCIES}/installed/include)
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

ambit_provide_headers(Boost Boost::headers)
ambit_provide_headers(CLI11 CLI11::CLI11)
ambit_provide_headers(fmt fmt::fmt FMT_HEADER_ONLY)
ambit_provide_headers(hwy hwy::hwy)
ambit_provide_headers(nlohmann_json nlohmann_json::nlohmann_json)
ambit_provide_headers(spdlog spdlog::spdlog SPDLOG_FMT_EXTERNAL)
ambit_provide_headers(tomlplusplus tomlplusplus::tomlplusplus)

block()
  set(sources ${AMBIT_DEPENDENCIES}/sources)
  set(CMAKE_UNITY_BUILD OFF)

  # Only the parts that Ambit links are compiled.
  string(APPEND CMAKE_CXX_FLAGS " -w")
  set(CMAKE_CXX_STANDARD 17)
  set(ABSL_PROPAGATE_CXX_STD ON)
  set(BUILD_TESTING OFF)
  add_subdirectory(${sources}/abseil abseil EXCLUDE_FROM_ALL SYSTEM)
  ambit_provide(absl)

  # Debian has patched libjwt to use libb64, which libjwt's own CMake files do not know.
  find_package(jansson REQUIRED GLOBAL)
  file(CONFIGURE OUTPUT libjwt/config.h CONTENT "")
  add_library(jwt STATIC ${sources}/libjwt/libjwt/jwt.c ${sources}/libjwt/libjwt/jwt-openssl.c
    ${sources}/libb64/src/cdecode.c ${sources}/libb64/src/cencode.c)
  target_include_directories(jwt SYSTEM PUBLIC ${sources}/libjwt/include
    PRIVATE ${sources}/libb64/include ${PROJECT_BINARY_DIR}/libjwt)
  target_compile_options(jwt PRIVATE -w)
  target_link_libraries(jwt PRIVATE jansson::jansson OpenSSL::Crypto)
endblock()

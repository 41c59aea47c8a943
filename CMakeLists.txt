cmake_minimum_required(VERSION 3.25)

# The changelog's first heading is the one place that says the version.
file(STRINGS CHANGELOG.md newest_heading REGEX "^## " LIMIT_COUNT 1)
if(NOT newest_heading MATCHES "^## ([0-9]+\\.[0-9]+\\.[0-9]+)( |$)")
  message(FATAL_ERROR "CHANGELOG.md must begin with a heading such as \"## 1.2.3\"")
endif()
project(Ambit VERSION ${CMAKE_MATCH_1} LANGUAGES C CXX)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS CHANGELOG.md)

option(AMBIT_CLIENT_ONLY "Build only the client core, as for WebAssembly" OFF)
option(AMBIT_CORE_ONLY "Build only the parts that own no socket" OFF)
option(AMBIT_THREADS "Let a server start threads, with oneTBB" ON)
option(AMBIT_CLUSTER "Let servers form a cluster, with the NATS client" ON)
option(AMBIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AMBIT_BUILD_BENCH "Build ambit-bench" ${PROJECT_IS_TOP_LEVEL})

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(AmbitTargets)

# Everything goes into the shared library, which shows only the C interface.
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT AMBIT_CLIENT_ONLY)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Each folder may use only those before it.
set(folders src/base src/wire src/schema src/bunch src/store src/protocol src/client)
if(NOT AMBIT_CLIENT_ONLY)
  list(APPEND folders src/world src/interest src/ownership src/colshapes src/rewind src/server
    src/binding src/gateway src/saving)
  if(NOT AMBIT_CORE_ONLY)
    list(APPEND folders src/threads src/net src/cluster src/config src/trace src/inspector src/host
      src/cli)
    # Their names, such as hello-c, may be those of a game's own targets.
    if(PROJECT_IS_TOP_LEVEL OR AMBIT_BUILD_TESTS)
      list(APPEND folders examples)
    endif()
    if(AMBIT_BUILD_BENCH)
      list(APPEND folders bench)
    endif()
  endif()
endif()
list(APPEND folders src/capi)
if(NOT AMBIT_CLIENT_ONLY AND NOT AMBIT_CORE_ONLY)
  list(APPEND folders sdk/node/addon sdk/unreal)
endif()
if(AMBIT_BUILD_TESTS AND NOT AMBIT_CLIENT_ONLY)
  enable_testing()
  list(APPEND folders tests)
endif()

# A project that has Ambit inside it builds only what it links.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT AMBIT_BUILD_TESTS)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder} ${on_demand})
endforeach()

if(PROJECT_IS_TOP_LEVEL AND TARGET ambit AND NOT WIN32)
  include(AmbitInstall)
endif()

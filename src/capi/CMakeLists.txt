# The client's half also goes into the WebAssembly module.
ambit_library(capi_client CORE
  SOURCES bunch.cpp bunch_codes.cpp bunch_decoded.cpp bunch_encoder.cpp bunch_frames.cpp
          bunch_receiver.cpp bunch_values.cpp
          base.cpp client.cpp client_events.cpp client_play.cpp columns.cpp data.cpp handles.cpp inputs.cpp
          outputs.cpp schema.cpp
  USES ambit::bunch ambit::client)
target_compile_definitions(ambit_capi_client PRIVATE AMBIT_VERSION="${PROJECT_VERSION}")
if(AMBIT_CLIENT_ONLY)
  return()
endif()

ambit_library(capi_server CORE
  SOURCES server.cpp server_config.cpp server_loop.cpp server_play.cpp server_scripts.cpp
  USES ambit::capi_client ambit::gateway ambit::saving ambit::server)

# libambit.so. Without the network it lacks "ambit/c/hosts.h", and is only for tests.
add_library(ambit_c SHARED $<TARGET_OBJECTS:ambit_capi_client> $<TARGET_OBJECTS:ambit_capi_server>)
add_library(ambit::c ALIAS ambit_c)
set_target_properties(ambit_c PROPERTIES OUTPUT_NAME ambit SOVERSION 1
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(ambit_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
ambit_demand_arch(ambit_c)
target_link_libraries(ambit_c PRIVATE ambit::capi_server)
target_link_options(ambit_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT AMBIT_CORE_ONLY)
  ambit_library(capi_hosts SOURCES hosts.cpp USES ambit::ambit ambit::capi_server)
  target_sources(ambit_c PRIVATE $<TARGET_OBJECTS:ambit_capi_hosts>)
  target_link_libraries(ambit_c PRIVATE ambit::capi_hosts)
  # A client's lookup of a name may outlast the client, so its code must never be unloaded.
  if(WIN32)
    target_sources(ambit_c PRIVATE windows/stay_loaded.cpp)
  else()
    target_link_options(ambit_c PRIVATE LINKER:-z,nodelete)
  endif()
endif()
if(WIN32)
  # ambit.dll and ambit.lib, as Visual C++ and the engines spell them.
  set_target_properties(ambit_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_link_options(ambit_c PRIVATE LINKER:--export-all-symbols)
endif()

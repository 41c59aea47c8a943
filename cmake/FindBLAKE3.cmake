# Defines BLAKE3::blake3, from the library where it is packaged. Debian 12 has only the official C
# files, inside the Rust crate's package, and WebAssembly needs those too.

include(FindPackageHandleStandardArgs)

find_library(BLAKE3_LIBRARY blake3)
if(BLAKE3_LIBRARY)
  find_path(BLAKE3_INCLUDE_DIR blake3.h)
else()
  file(GLOB crate_folders /usr/share/cargo/registry/blake3-*/c)
  find_path(BLAKE3_INCLUDE_DIR blake3_portable.c PATHS ${crate_folders} NO_CMAKE_FIND_ROOT_PATH)
endif()
find_package_handle_standard_args(BLAKE3 REQUIRED_VARS BLAKE3_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install libblake3-dev or librust-blake3-dev.")

if(NOT BLAKE3_FOUND OR TARGET BLAKE3::blake3)
  return()
endif()

if(BLAKE3_LIBRARY)
  add_library(ambit_blake3 INTERFACE)
  target_link_libraries(ambit_blake3 INTERFACE ${BLAKE3_LIBRARY})
  target_include_directories(ambit_blake3 SYSTEM INTERFACE ${BLAKE3_INCLUDE_DIR})
else()
  add_library(ambit_blake3 STATIC ${BLAKE3_INCLUDE_DIR}/blake3.c
    ${BLAKE3_INCLUDE_DIR}/blake3_dispatch.c ${BLAKE3_INCLUDE_DIR}/blake3_portable.c)
  set_target_properties(ambit_blake3 PROPERTIES UNITY_BUILD OFF)
  # A schema is hashed once, so the portable code is fast enough.
  target_compile_definitions(ambit_blake3 PRIVATE
    BLAKE3_NO_SSE2 BLAKE3_NO_SSE41 BLAKE3_NO_AVX2 BLAKE3_NO_AVX512 BLAKE3_USE_NEON=0)
  target_include_directories(ambit_blake3 SYSTEM PUBLIC ${BLAKE3_INCLUDE_DIR})
endif()
add_library(BLAKE3::blake3 ALIAS ambit_blake3)

# bin/ambit.wasm: the client's half of the C interface, as a WASI reactor for sdk/js.

# The system's ar cannot index Clang's bitcode, and the linker needs no index.
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()

# Only the calls that the TypeScript makes, so that a page downloads no others.
function(ambit_list_wasm_exports result)
  file(GLOB_RECURSE scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/js/src/*.ts)
  list(FILTER scripts EXCLUDE REGEX "/abi\\.ts$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
  # The package's tests compare its names of failures with this call's.
  set(calls malloc free ambit_status_name)
  foreach(script IN LISTS scripts)
    file(READ ${script} text)
    string(REGEX MATCHALL "core\\.ambit_[a-z0-9_]+" made "${text}")
    list(TRANSFORM made REPLACE "core\\." "")
    list(APPEND calls ${made})
  endforeach()
  list(REMOVE_DUPLICATES calls)
  set(${result} ${calls} PARENT_SCOPE)
endfunction()

# All else is built for size.
function(ambit_build_for_speed library)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/${library}/)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ambit_${library}
    PROPERTIES COMPILE_OPTIONS "-O2;-fno-unroll-loops")
endfunction()

function(ambit_add_wasm_module)
  ambit_build_for_speed(client client_drawing.cpp frame_reader.cpp interpolation.cpp replica.cpp)
  ambit_build_for_speed(protocol ledger.cpp record.cpp spin.cpp)
  ambit_build_for_speed(store blend.cpp)

  ambit_list_wasm_exports(exports)
  list(TRANSFORM exports PREPEND LINKER:--export=)
  add_executable(ambit_wasm cmake/wasm_runtime.cpp $<TARGET_OBJECTS:ambit_capi_client>)
  set_target_properties(ambit_wasm PROPERTIES OUTPUT_NAME ambit SUFFIX .wasm LINKER_LANGUAGE CXX)
  # The linker settles these names before it optimises, so they cannot wait as bitcode.
  target_compile_options(ambit_wasm PRIVATE -fno-lto)
  target_link_libraries(ambit_wasm PRIVATE ambit::capi_client)
  target_link_options(ambit_wasm PRIVATE -mexec-model=reactor ${exports} LINKER:--strip-all
    # With the stack first, an overflow traps instead of overwriting data.
    LINKER:--stack-first,-z,stack-size=262144)
endfunction()

cmake_language(DEFER CALL ambit_add_wasm_module)

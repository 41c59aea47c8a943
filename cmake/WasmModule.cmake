# bin/ambit.wasm: the client's half of the C interface, as a WASI reactor for sdk/js.

# The system's ar cannot index Clang's bitcode, and the linker needs no index.
foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "<CMAKE_AR> qcS <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()

# JavaScript has MessagePack of its own, and printing a double would double the module's size.
function(ambit_list_wasm_exports result)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ambit/c/*.h)
  list(FILTER headers EXCLUDE REGEX "/data\\.h$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(calls malloc free)
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "ambit_[a-z0-9_]+\\(" declared "${text}")
    list(TRANSFORM declared REPLACE "\\(" "")
    list(APPEND calls ${declared})
  endforeach()
  set(${result} ${calls} PARENT_SCOPE)
endfunction()

function(ambit_add_wasm_module)
  ambit_list_wasm_exports(exports)
  # The server's calls are not in this build.
  list(TRANSFORM exports PREPEND LINKER:--export-if-defined=)
  add_executable(ambit_wasm cmake/wasm_runtime.c $<TARGET_OBJECTS:ambit_capi_client>)
  set_target_properties(ambit_wasm PROPERTIES OUTPUT_NAME ambit SUFFIX .wasm LINKER_LANGUAGE CXX)
  target_link_libraries(ambit_wasm PRIVATE ambit::capi_client)
  target_link_options(ambit_wasm PRIVATE -mexec-model=reactor ${exports} LINKER:--strip-all
    # With the stack first, an overflow traps instead of overwriting data.
    LINKER:--stack-first,-z,stack-size=262144)
endfunction()

cmake_language(DEFER CALL ambit_add_wasm_module)

# Lists every call that the headers declare, so that no test of them all can miss a new one.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ambit/c/*.h)
if(AMBIT_CORE_ONLY)
  list(FILTER headers EXCLUDE REGEX "hosts\\.h$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(calls "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nAMBIT_API [^(]+\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ \n](ambit_[a-z0-9_]+)\\($" "CALL(\\1)\n")
  string(APPEND calls ${declarations})
endforeach()
file(CONFIGURE OUTPUT all_calls.inc CONTENT "${calls}")

ambit_suite(capi
  SOURCES bad_arguments_test.cpp bunch_test.cpp bunch_vectors_test.cpp
          play_test.cpp rig.cpp scripts_test.cpp world_test.cpp
  USES ambit::c ambit::conformance ambit::schema)
target_include_directories(capi-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME capi.ExportsExactlyWhatTheHeadersDeclare
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:ambit_c>
    -DCALLS=${CMAKE_CURRENT_BINARY_DIR}/all_calls.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)
set_tests_properties(capi.ExportsExactlyWhatTheHeadersDeclare PROPERTIES LABELS capi)

if(NOT AMBIT_CORE_ONLY)
  target_sources(capi-tests PRIVATE hosts_test.cpp)
  add_dependencies(capi-tests hello-c)
  add_test(NAME capi.HelloInC99
    COMMAND hello-c ${PROJECT_SOURCE_DIR}/examples/hello-c/schema.toml)
  set_tests_properties(capi.HelloInC99 PROPERTIES
    LABELS capi PASS_REGULAR_EXPRESSION "^the door is open\n$")
endif()

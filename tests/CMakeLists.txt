find_package(GTest REQUIRED)
include(GoogleTest)

# ambit_suite(NAME SOURCES ... USES ...) makes NAME-tests, whose tests carry the label NAME.
function(ambit_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  ambit_program(${name}-tests SOURCES ${arg_SOURCES} USES ${arg_USES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name}-tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}-tests PRIVATE AMBIT_AUDIT AMBIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # The tests' own code takes longer to optimise than to run.
  target_compile_options(${name}-tests PRIVATE $<$<CONFIG:Release>:-O1>)
  gtest_discover_tests(${name}-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${name} TIMEOUT 600)
endfunction()

set(suites schema bunch gateway replication sync binding saving capi simulation)
if(NOT AMBIT_CORE_ONLY)
  list(APPEND suites config net inspector host commands bench)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()

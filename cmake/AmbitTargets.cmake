# The settings that all of Ambit's own targets share.

option(AMBIT_WERROR "Treat warnings as errors" OFF)
option(AMBIT_FUZZ "Let libFuzzer see which of the libraries' branches are taken; needs Clang" OFF)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(default_arch x86-64-v3)
endif()
set(AMBIT_ARCH "${default_arch}" CACHE STRING "The value for -march; empty leaves the default")

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

function(ambit_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # Fused arithmetic would change the codes.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${AMBIT_WERROR}>:-Werror> $<$<BOOL:${AMBIT_ARCH}>:-march=${AMBIT_ARCH}>)
  # GCC 12 warns falsely about "text" + std::string.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  if(CMAKE_UNITY_BUILD)
    # One unit for the whole target, since most of a source's cost is in its headers.
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0
      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    # GCC takes an included source for a header, where private types would be a mistake.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  endif()
endfunction()

# ambit_library(NAME [CORE] SOURCES ... USES ...) makes ambit_NAME, also known as ambit::NAME.
# A CORE library is built without exceptions.
function(ambit_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CORE" "" "SOURCES;USES")
  add_library(ambit_${name} STATIC ${arg_SOURCES})
  add_library(ambit::${name} ALIAS ambit_${name})
  ambit_configure(ambit_${name})
  target_include_directories(ambit_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(ambit_${name} PUBLIC ${arg_USES})
  if(arg_CORE)
    target_compile_options(ambit_${name} PRIVATE -fno-exceptions)
  endif()
  if(AMBIT_FUZZ)
    # Tracing comparisons too would slow the tests that share this build, and little of the wire
    # lies in whole bytes.
    target_compile_options(ambit_${name} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endfunction()

# GCC stops inlining in a unit that has grown large, as a unity build's are from the start.
function(ambit_keep_inlining name)
  target_compile_options(ambit_${name} PRIVATE
    $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU>>:--param=inline-unit-growth=200>)
endfunction()

# GCC packs neighbouring stores into vectors, whose loads then wait for the narrow stores before them.
function(ambit_keep_scalar name)
  target_compile_options(ambit_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endfunction()

# On an older processor the loader then says so, where the program would die of an illegal instruction.
function(ambit_demand_arch target)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND AMBIT_ARCH MATCHES "^x86-64-v[234]$")
    include(CheckLinkerFlag)
    check_linker_flag(C "LINKER:--fatal-warnings,-z,x86-64-v2" AMBIT_LINKER_MARKS_ARCH)
    target_link_options(${target} PRIVATE "$<$<BOOL:${AMBIT_LINKER_MARKS_ARCH}>:LINKER:-z,${AMBIT_ARCH}>")
  endif()
endfunction()

# ambit_program(NAME SOURCES ... USES ...) makes bin/NAME, which sees only the public headers.
function(ambit_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(${name} ${arg_SOURCES})
  ambit_configure(${name})
  target_link_libraries(${name} PRIVATE ${arg_USES})
endfunction()

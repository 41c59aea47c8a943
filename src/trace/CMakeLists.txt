find_package(absl REQUIRED)
find_path(FCCP_INCLUDE_DIR libfccp/csv.h REQUIRED)

ambit_library(trace SOURCES csv_rows.cpp trace.cpp USES ambit::base)
target_include_directories(ambit_trace PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_include_directories(ambit_trace SYSTEM PRIVATE ${FCCP_INCLUDE_DIR})
target_compile_definitions(ambit_trace PRIVATE CSV_IO_NO_THREAD)
target_link_libraries(ambit_trace PRIVATE ambit::input_file ambit::schema absl::strings)
# GCC warns about the CSV library's own code once that is inlined.
target_compile_options(ambit_trace PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-truncation>)

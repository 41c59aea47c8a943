if(TARGET ambit-bench)
  find_package(nlohmann_json REQUIRED)
  ambit_suite(bench SOURCES command_test.cpp counting_test.cpp
    USES ambit::bench nlohmann_json::nlohmann_json)
  target_compile_definitions(bench-tests PRIVATE AMBIT_BENCH_PATH="$<TARGET_FILE:ambit-bench>"
    AMBIT_WIDTH_PATH="$<TARGET_FILE:ambit-width>")
  add_dependencies(bench-tests ambit-bench ambit-width)
endif()

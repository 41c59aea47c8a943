find_package(nlohmann_json REQUIRED)

ambit_suite(commands SOURCES bots_test.cpp process.cpp serve_test.cpp usage_test.cpp
  USES ambit::ambit nlohmann_json::nlohmann_json)
add_dependencies(commands-tests ambit ambit-hello)
target_compile_definitions(commands-tests PRIVATE
  AMBIT_PROGRAM="$<TARGET_FILE:ambit>" AMBIT_HELLO_PROGRAM="$<TARGET_FILE:ambit-hello>")

find_package(nlohmann_json REQUIRED)

ambit_library(conformance SOURCES conformance/cases.cpp conformance/spelling.cpp
  USES ambit::bunch nlohmann_json::nlohmann_json)
target_compile_options(ambit_conformance PRIVATE -O0)
ambit_program(ambit-conformance SOURCES conformance/main.cpp USES ambit::conformance)

ambit_suite(bunch SOURCES codec_test.cpp session_test.cpp vectors_test.cpp USES ambit::conformance)

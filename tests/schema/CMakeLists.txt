find_package(absl REQUIRED)
find_package(nlohmann_json REQUIRED)

ambit_suite(schema
  SOURCES data_test.cpp handles_test.cpp hash_test.cpp layouts_test.cpp validation_test.cpp
          value_codecs_test.cpp
  USES ambit::schema absl::strings nlohmann_json::nlohmann_json)

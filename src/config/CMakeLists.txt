find_package(absl REQUIRED)
find_package(tomlplusplus REQUIRED)

ambit_library(input_file SOURCES input_file.cpp USES ambit::base)

ambit_library(config
  SOURCES field_declaration.cpp nearest_word.cpp schema_file.cpp server_file.cpp table_reader.cpp
  USES ambit::cluster_config ambit::schema ambit::server_config)
target_link_libraries(ambit_config PRIVATE ambit::input_file absl::strings tomlplusplus::tomlplusplus)

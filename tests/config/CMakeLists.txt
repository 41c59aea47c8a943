ambit_suite(config
  SOURCES play_test.cpp schema_file_test.cpp server_file_test.cpp trace_test.cpp
  USES ambit::config ambit::trace)

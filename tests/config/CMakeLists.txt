ambit_suite(config
  SOURCES schema_file_test.cpp server_file_test.cpp trace_test.cpp
  USES ambit::config ambit::trace)

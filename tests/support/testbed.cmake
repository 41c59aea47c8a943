include_guard(GLOBAL)

ambit_library(testbed
  SOURCES ${CMAKE_CURRENT_LIST_DIR}/pipe.cpp ${CMAKE_CURRENT_LIST_DIR}/testbed.cpp
  USES ambit::server ambit::client)
target_include_directories(ambit_testbed PUBLIC ${PROJECT_SOURCE_DIR}/tests)

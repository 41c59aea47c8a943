find_package(nlohmann_json REQUIRED)
ambit_suite(host
  SOURCES coming_back_test.cpp gateway_test.cpp hosts_test.cpp pages_test.cpp threads_test.cpp
    web_socket_test.cpp
  USES ambit::ambit ambit::net nlohmann_json::nlohmann_json)

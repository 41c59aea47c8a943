ambit_suite(host SOURCES gateway_test.cpp hosts_test.cpp USES ambit::ambit)

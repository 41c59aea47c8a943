ambit_suite(host SOURCES hosts_test.cpp USES ambit::ambit)

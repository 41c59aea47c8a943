ambit_suite(net SOURCES delivery_test.cpp ending_test.cpp trust_test.cpp USES ambit::net)

include(../support/testbed.cmake)

ambit_suite(binding SOURCES containers_test.cpp members_test.cpp USES ambit::binding ambit::testbed)

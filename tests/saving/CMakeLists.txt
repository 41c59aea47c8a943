include(../support/testbed.cmake)

ambit_suite(saving SOURCES saving_test.cpp USES ambit::saving ambit::testbed)

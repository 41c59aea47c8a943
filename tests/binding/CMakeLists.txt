include(../support/testbed.cmake)

ambit_suite(binding SOURCES containers_test.cpp members_test.cpp USES ambit::binding ambit::testbed)
target_compile_definitions(binding-tests PRIVATE AMBIT_AUDIT)

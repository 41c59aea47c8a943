include(../support/testbed.cmake)

ambit_suite(prediction HOT
  SOURCES duel.cpp inputs_test.cpp prediction_test.cpp rewind_test.cpp USES ambit::testbed)

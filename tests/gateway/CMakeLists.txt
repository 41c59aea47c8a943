ambit_suite(gateway
  SOURCES rig.cpp proposals_test.cpp sending_test.cpp simulation_test.cpp
  USES ambit::gateway ambit::client)

include(../support/testbed.cmake)

ambit_suite(simulation
  SOURCES
    plan.cpp planted_faults_test.cpp seeds_test.cpp simulation.cpp world.cpp
    actions/budgets.cpp actions/field_writes.cpp actions/motion.cpp actions/owners.cpp
    actions/population.cpp actions/random_value.cpp actions/sessions.cpp actions/storms.cpp
    actions/visibility.cpp
    checks/event_check.cpp checks/replica_check.cpp checks/server_check.cpp
    model/model.cpp model/quantise.cpp model/stored_value.cpp model/view_rule.cpp
  USES ambit::testbed)

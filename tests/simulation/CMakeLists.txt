include(../support/testbed.cmake)

ambit_suite(simulation HOT
  SOURCES
    bunch_replica.cpp classes.cpp plan.cpp planted_faults_test.cpp reading.cpp seeds_test.cpp
    simulation.cpp world.cpp
    actions/bindings.cpp actions/budgets.cpp actions/collections.cpp actions/families.cpp
    actions/field_writes.cpp actions/gateway_clients.cpp actions/hand_overs.cpp actions/matches.cpp
    actions/messages.cpp actions/metadata.cpp actions/motion.cpp actions/owner_edits.cpp
    actions/owner_writes.cpp actions/population.cpp actions/predictions.cpp
    actions/random_value.cpp actions/references.cpp actions/rewinds.cpp actions/saving.cpp
    actions/secrets.cpp actions/sessions.cpp actions/spatial.cpp actions/steps.cpp
    actions/storms.cpp actions/switches.cpp actions/vetoes.cpp actions/virtual_entities.cpp
    actions/visibility.cpp
    checks/event_check.cpp checks/lifecycle_check.cpp checks/metadata_check.cpp
    checks/refusal_check.cpp checks/replica_check.cpp checks/server_check.cpp
    model/field_rule.cpp model/geometry.cpp model/model.cpp model/quantise.cpp
    model/step_rule.cpp model/stored_value.cpp model/view_rule.cpp
  USES ambit::testbed ambit::binding ambit::gateway ambit::saving)

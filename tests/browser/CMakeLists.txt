# The tests themselves run in Node: see `scripts/test browser`.
ambit_program(browser-tests-native SOURCES native_client.cpp USES ambit::ambit)

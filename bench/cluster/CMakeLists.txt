ambit_program(ambit-bench-cluster SOURCES main.cpp USES ambit::ambit CLI11::CLI11)

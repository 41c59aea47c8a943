ambit_program(ambit-hello SOURCES hello/hello.cpp USES ambit::ambit)

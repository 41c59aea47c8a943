find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)

ambit_library(wire CORE SOURCES text.cpp value_codecs.cpp USES ambit::base)
target_include_directories(ambit_wire SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

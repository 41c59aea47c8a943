find_path(UTFCPP_INCLUDE_DIR utf8/unchecked.h PATH_SUFFIXES utf8cpp REQUIRED)
find_package(MsgpackHeaders REQUIRED)

ambit_library(wire CORE SOURCES data.cpp msgpack.cpp text.cpp value_codecs.cpp USES ambit::base)
target_include_directories(ambit_wire SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR} ${UTFCPP_INCLUDE_DIR})
# The parser's template is set up by macros, which the other sources should not see.
set_source_files_properties(msgpack.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(absl REQUIRED)
find_package(hwy REQUIRED)

ambit_library(interest CORE
  SOURCES caps.cpp faces.cpp fringe.cpp grid.cpp queries.cpp range_tests.cpp shared_surveys.cpp
    sight.cpp view.cpp view_search.cpp virtual_search.cpp
  USES ambit::world absl::flat_hash_map absl::flat_hash_set)
target_link_libraries(ambit_interest PRIVATE hwy::hwy)
# Highway otherwise wants two extensions that x86-64-v3 lacks before it will use AVX2.
target_compile_definitions(ambit_interest PRIVATE HWY_DISABLE_PCLMUL_AES HWY_COMPILE_ONLY_STATIC)
ambit_keep_inlining(interest)
ambit_keep_scalar(interest)

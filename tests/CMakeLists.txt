find_package(GTest QUIET)
if(NOT GTest_FOUND)
  set(prefix "${PROJECT_BINARY_DIR}/conda/gtest")
  condacuda_conda_environment("${prefix}" gtest)
  find_package(GTest CONFIG REQUIRED PATHS "${prefix}" NO_DEFAULT_PATH)
  # conda-forge builds it against a libstdc++ that may be newer than this compiler's.
  set(gtest_runtime "${prefix}/lib/libstdc++.so.6")
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} fuzz/parsers.cpp)
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(
  unit_tests
  PRIVATE condacuda_core GTest::gtest GTest::gtest_main ${gtest_runtime}
)
include(GoogleTest)
gtest_discover_tests(unit_tests TEST_PREFIX unit. DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers fuzz/main.cpp fuzz/parsers.cpp)
  target_include_directories(fuzz_parsers PRIVATE .)
  target_link_libraries(fuzz_parsers PRIVATE condacuda_core)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
# The other tests drive whole builds, which sanitizers would only slow.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

add_library(test_driver SHARED doubles/driver.cpp)
set_target_properties(
  test_driver
  PROPERTIES
    OUTPUT_NAME cuda
    VERSION 580.178.04
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/driver>"
)
target_link_options(test_driver PRIVATE -Wl,--as-needed)

add_executable(merge_benchmark benchmark/merge.cpp)
target_link_libraries(merge_benchmark PRIVATE condacuda_core)

condacuda_find_conda_tool(conda_tool)
if(conda_tool)
  condacuda_conda_environment(
    "${PROJECT_BINARY_DIR}/conda/python"
    python=3.12
    pytest
    jsonschema
    ninja
    make
  )
  set(python "${PROJECT_BINARY_DIR}/conda/python/bin/python")
else()
  set(python python3)
endif()

# One CTest test for each test function, labelled with its folder.
file(
  GLOB modules
  CONFIGURE_DEPENDS
  RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  cmake/test_*.py
  gpu/test_*.py
)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module IN LISTS modules)
  string(REGEX MATCH "^([a-z]+)/test_(.*)[.]py$" unused "${module}")
  set(label "${CMAKE_MATCH_1}")
  set(group "${CMAKE_MATCH_2}")
  file(STRINGS "${module}" functions REGEX "^def test_")
  list(TRANSFORM functions REPLACE "^def test_([A-Za-z0-9_]+).*" "\\1")
  foreach(function IN LISTS functions)
    add_test(
      NAME ${group}.${function}
      COMMAND "${python}" -B -m pytest -q "${module}::test_${function}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    )
    set_tests_properties(
      ${group}.${function}
      PROPERTIES
        LABELS ${label}
        SKIP_RETURN_CODE 77
        TIMEOUT 1200
        ENVIRONMENT "CONDACUDA_TEST_BUILD=${PROJECT_BINARY_DIR}"
    )
  endforeach()
endforeach()

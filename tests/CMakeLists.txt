find_package(GTest QUIET)
if(NOT GTest_FOUND)
  set(prefix "${PROJECT_BINARY_DIR}/conda/gtest")
  condacuda_conda_environment("${prefix}" gtest)
  find_package(GTest CONFIG REQUIRED PATHS "${prefix}" NO_DEFAULT_PATH)
  # conda-forge builds it against a libstdc++ that may be newer than this compiler's.
  set(gtest_runtime "${prefix}/lib/libstdc++.so.6")
endif()

add_subdirectory(doubles)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources} fuzz/parsers.cpp)
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(
  unit_tests
  PRIVATE
    CONDACUDA_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
    CONDACUDA_BUILD_DIR="${PROJECT_BINARY_DIR}"
)
# Optimising tests takes far longer than running them.
target_compile_options(unit_tests PRIVATE -O0)
target_link_libraries(unit_tests PRIVATE condacuda_core GTest::gtest ${gtest_runtime})
add_dependencies(unit_tests doubles)
include(GoogleTest)
gtest_discover_tests(
  unit_tests
  TEST_PREFIX unit.
  NO_PRETTY_VALUES
  DISCOVERY_MODE PRE_TEST
  PROPERTIES LABELS unit
)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_parsers fuzz/main.cpp fuzz/parsers.cpp)
  target_include_directories(fuzz_parsers PRIVATE .)
  target_link_libraries(fuzz_parsers PRIVATE condacuda_core)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()
# The other tests drive whole builds, which sanitizers and coverage would only slow.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize|--coverage")
  return()
endif()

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

# One CTest test for each test function, labelled with its folder or as part of the sweep.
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
  file(STRINGS "${module}" lines REGEX "^(def test_|@pytest.mark.sweep)")
  string(REGEX REPLACE "def test_([A-Za-z0-9_]+)[^;]*" "\\1" functions "${lines}")
  string(REPLACE "@pytest.mark.sweep;" "sweep:" functions "${functions}")
  foreach(function IN LISTS functions)
    set(labels ${label})
    if(function MATCHES "^sweep:(.*)")
      set(function "${CMAKE_MATCH_1}")
      set(labels sweep)
    endif()
    add_test(
      NAME ${group}.${function}
      COMMAND "${python}" -B -m pytest -q "${module}::test_${function}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    )
    set_tests_properties(
      ${group}.${function}
      PROPERTIES
        LABELS ${labels}
        SKIP_RETURN_CODE 77
        TIMEOUT 2400
        ENVIRONMENT "CONDACUDA_TEST_BUILD=${PROJECT_BINARY_DIR}"
    )
  endforeach()
endforeach()

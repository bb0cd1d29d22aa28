#[=======================================================================[.rst:
.. command:: condacuda_add_gpu_test

  Adds a CTest test that gets GPUs of its own.

  .. code-block:: cmake

    condacuda_add_gpu_test(NAME <name> COMMAND <target or program> [<argument>...] [GPUS <count>])

  The GPUs are counted when CTest runs, and handed out by its resource allocation
  through ``CUDA_VISIBLE_DEVICES``. Without enough of them the test is skipped, or
  fails if ``CondaCUDA_DEVICE_CHECK`` is ``REQUIRED``. It has the label ``gpu``.
#]=======================================================================]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/load.cmake")
cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.4)

function(condacuda_add_gpu_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;GPUS" "COMMAND")
  if(NOT DEFINED arg_GPUS)
    set(arg_GPUS 1)
  endif()
  if(
    DEFINED arg_UNPARSED_ARGUMENTS
    OR DEFINED arg_KEYWORDS_MISSING_VALUES
    OR NOT DEFINED arg_NAME
    OR NOT DEFINED arg_COMMAND
    OR NOT arg_GPUS MATCHES "^[1-9][0-9]*$"
  )
    message(
      FATAL_ERROR
      "condacuda_add_gpu_test takes NAME <name> COMMAND <command>... [GPUS <count>], not: ${ARGV}"
    )
  endif()
  _condacuda_declare_settings()
  _condacuda_get_probe(probe failure)
  if(failure)
    message(FATAL_ERROR "${failure}")
  endif()
  # The tests must outlive the cache's copy.
  set(runner "${CMAKE_BINARY_DIR}/CondaCUDA/condacuda")
  file(COPY_FILE "${probe}" "${runner}" ONLY_IF_DIFFERENT)

  list(GET arg_COMMAND 0 program)
  if(TARGET "${program}")
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 rest)
    set(arg_COMMAND "$<TARGET_FILE:${program}>${rest}")
  endif()
  _condacuda_device_required(required)
  add_test(
    NAME "${arg_NAME}"
    COMMAND "${runner}" internal gpu-test ${arg_GPUS} ${required} ${arg_COMMAND}
  )
  set_tests_properties(
    "${arg_NAME}"
    PROPERTIES LABELS gpu ENVIRONMENT "${CondaCUDA_RUN_ENVIRONMENT}"
  )
  if(NOT required)
    set_tests_properties("${arg_NAME}" PROPERTIES SKIP_RETURN_CODE 77)
  endif()

  # CTest fails a test that asks for more than there is, so the asking waits until CTest runs. It
  # reads a subdirectory's script after this directory's tests are known.
  set(slots "${CMAKE_CURRENT_BINARY_DIR}/CondaCUDA/gpu_slots")
  get_directory_property(started _CondaCUDA_GPU_SLOTS)
  if(NOT started)
    set_property(DIRECTORY PROPERTY _CondaCUDA_GPU_SLOTS TRUE)
    add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/detail/gpu_slots" "${slots}")
  endif()
  file(
    APPEND "${slots}/slots.cmake"
    "if(NOT condacuda_gpus LESS ${arg_GPUS})\n  set_tests_properties([==[${arg_NAME}]==] PROPERTIES RESOURCE_GROUPS ${arg_GPUS},gpus:1)\nendif()\n"
  )
endfunction()

cmake_policy(POP)

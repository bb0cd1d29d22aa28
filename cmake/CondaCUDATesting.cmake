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
  # A list would lose empty arguments and join those with a bracket, so each is passed by its name.
  set(keyword "")
  set(command "")
  set(index 0)
  set(wrong FALSE)
  unset(arg_NAME)
  unset(arg_GPUS)
  while(index LESS ARGC)
    set(word "${ARGV${index}}")
    if(word MATCHES "^(NAME|COMMAND|GPUS)$")
      set(keyword "${word}")
      set(arg_${word} "")
    elseif(keyword STREQUAL "COMMAND" AND command STREQUAL "" AND TARGET "${word}")
      set(command " \"$<TARGET_FILE:${word}>\"")
    elseif(keyword STREQUAL "COMMAND")
      string(APPEND command " \"\${ARGV${index}}\"")
    elseif(keyword)
      set(arg_${keyword} "${word}")
      set(keyword "")
    else()
      set(wrong TRUE)
    endif()
    math(EXPR index "${index} + 1")
  endwhile()
  if(NOT DEFINED arg_GPUS)
    set(arg_GPUS 1)
  endif()
  if(
    wrong
    OR "${arg_NAME}" STREQUAL ""
    OR command STREQUAL ""
    OR NOT arg_GPUS MATCHES "^[1-9][0-9]*$"
  )
    message(
      FATAL_ERROR
      "condacuda_add_gpu_test takes NAME <name> COMMAND <command>... [GPUS <count>], not: ${ARGV}"
    )
  endif()
  _condacuda_declare_settings()
  _condacuda_keep_probe(runner)

  _condacuda_device_required(required)
  cmake_language(
    EVAL CODE
      "add_test(NAME \"\${arg_NAME}\" COMMAND \"\${runner}\" internal gpu-test ${arg_GPUS} ${required} ${command})"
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

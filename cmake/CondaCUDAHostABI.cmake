#[=======================================================================[.rst:
.. command:: condacuda_check_abi

  Checks that prebuilt libraries will link and load with this toolchain.

  .. code-block:: cmake

    condacuda_check_abi(LIBRARIES <target or file>... [REQUIRED] [RESULT_VARIABLE <variable>])

  A target must be imported; the libraries that it links are checked too. A misfit
  is a warning, or under ``REQUIRED`` an error. The variable is true if all fit.
  It works without ``find_package(CondaCUDA)``, and then judges only the C++ side.
#]=======================================================================]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/load.cmake")
cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.4)

function(condacuda_check_abi)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRED" "RESULT_VARIABLE" "LIBRARIES")
  if(
    DEFINED arg_UNPARSED_ARGUMENTS
    OR DEFINED arg_KEYWORDS_MISSING_VALUES
    OR NOT DEFINED arg_LIBRARIES
  )
    message(
      FATAL_ERROR
      "condacuda_check_abi takes LIBRARIES <target or file>... [REQUIRED] [RESULT_VARIABLE <variable>], not: ${ARGV}"
    )
  endif()
  _condacuda_declare_settings()
  _condacuda_library_files(_CondaCUDA_LIBRARIES ${arg_LIBRARIES})
  set(_CondaCUDA_ABI_REQUIRED ${arg_REQUIRED})
  _condacuda_step(abi)
  if(arg_REQUIRED AND NOT _CondaCUDA_OK)
    message(FATAL_ERROR "${_CondaCUDA_FINDINGS}")
  endif()
  set(_CondaCUDA_SUMMARY "")
  _condacuda_announce()
  if(arg_RESULT_VARIABLE)
    set(${arg_RESULT_VARIABLE} ${_CondaCUDA_OK} PARENT_SCOPE)
  endif()
endfunction()

cmake_policy(POP)

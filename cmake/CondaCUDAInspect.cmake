#[=======================================================================[.rst:
.. command:: condacuda_inspect

  Checks, after each link, that these targets will load and run.

  .. code-block:: cmake

    condacuda_inspect(TARGETS <target>... [REQUIRED])

  It judges them as ``condacuda inspect`` does, against the toolkit and the GPUs of
  the configure. Findings are printed; under ``REQUIRED`` an error fails the build,
  and fails it again on the next run. It needs a Ninja or Makefile generator.
#]=======================================================================]

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/detail/load.cmake")

cmake_policy(PUSH)
cmake_policy(VERSION 3.22...4.4)

function(condacuda_inspect)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRED" "" "TARGETS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_TARGETS)
    message(FATAL_ERROR "condacuda_inspect takes TARGETS <target>... [REQUIRED], not: ${ARGV}")
  endif()
  if(NOT _CondaCUDA_INSPECT_OPTIONS)
    message(FATAL_ERROR "condacuda_inspect needs find_package(CondaCUDA) to have succeeded")
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set(type "")
    if(TARGET "${target}")
      get_property(type TARGET ${target} PROPERTY TYPE)
      get_property(imported TARGET ${target} PROPERTY IMPORTED)
    endif()
    if(imported OR NOT type MATCHES "EXECUTABLE|STATIC|SHARED|MODULE")
      message(
        FATAL_ERROR
        "condacuda_inspect: ${target} is not a program or a library that this project links"
      )
    endif()
    _condacuda_inspect_after_link(${target} ${arg_REQUIRED})
  endforeach()
endfunction()

cmake_policy(POP)

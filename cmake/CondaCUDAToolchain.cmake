#[=======================================================================[.rst:
CondaCUDAToolchain
------------------

A toolchain file that gives any project the choices, checks and report of
``find_package(CondaCUDA)``::

  cmake -B build --toolchain "$(condacuda toolchain)" -DCondaCUDA_ENV=cuda12

``CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE`` names another toolchain file to load first.
#]=======================================================================]

include("${CMAKE_CURRENT_LIST_DIR}/detail/load.cmake")

# CMake reads a toolchain file several times, and again in each try_compile and download project.
get_property(_CondaCUDA_NESTED GLOBAL PROPERTY IN_TRY_COMPILE)
if(PROJECT_NAME MATCHES "-populate$")
  set(_CondaCUDA_NESTED TRUE)
endif()
if(NOT _CondaCUDA_NESTED)
  _condacuda_declare_settings()
endif()

if(CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE)
  _condacuda_anchor(
    _CondaCUDA_CHAINED
    "${CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE}"
    "${CMAKE_SOURCE_DIR}"
  )
  if(NOT EXISTS "${_CondaCUDA_CHAINED}")
    message(
      FATAL_ERROR
      "CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE names ${_CondaCUDA_CHAINED}, which does not exist"
    )
  endif()
  set(CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE "${_CondaCUDA_CHAINED}")
  include("${_CondaCUDA_CHAINED}")
endif()

# CMake's test programs do not link from relocatable code without this.
if(_CondaCUDA_NESTED AND _CondaCUDA_RELOCATABLE)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
endif()
if(_CondaCUDA_NESTED OR DEFINED _CondaCUDA_CALLER)
  return()
endif()

set(_CondaCUDA_CALLER toolchain)
_condacuda_step(resolve)
if(NOT _CondaCUDA_OK AND DEFINED CACHE{_CondaCUDA_STATE})
  # Stopping here would make project() forget the compilers that it has, and complain of each.
  set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/detail/stop.cmake")
  return()
elseif(NOT _CondaCUDA_OK)
  message(FATAL_ERROR "${_CondaCUDA_FINDINGS}")
endif()

set(CondaCUDA_DIR "${CMAKE_CURRENT_LIST_DIR}")
list(PREPEND CMAKE_PREFIX_PATH ${_CondaCUDA_PREFIXES})
_condacuda_seal_searches()
# These come last among a target's folders, and still before /usr/local/include.
list(APPEND CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${_CondaCUDA_EVERY_INCLUDE_DIRS})
list(APPEND CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${_CondaCUDA_EVERY_INCLUDE_DIRS})
list(APPEND CMAKE_CUDA_STANDARD_INCLUDE_DIRECTORIES ${_CondaCUDA_BORROWED_INCLUDE_DIRS})
list(
  APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES
  CondaCUDA_CHAINLOAD_TOOLCHAIN_FILE
  _CondaCUDA_RELOCATABLE
  CMAKE_C_STANDARD_INCLUDE_DIRECTORIES
  CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
)
variable_watch(CMAKE_CUDA_ARCHITECTURES _condacuda_watch)
variable_watch(CMAKE_CUDA_ARCHITECTURES_NATIVE _condacuda_watch)
variable_watch(CMAKE_CUDA_USE_RESPONSE_FILE_FOR_INCLUDES _condacuda_watch)
variable_watch(CUDAToolkit_MATH_INCLUDE_DIR _condacuda_watch)
if(_CondaCUDA_IMPLICIT_LINK_DIRS)
  variable_watch(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES _condacuda_watch)
endif()
_condacuda_finish_directory_later("${CMAKE_SOURCE_DIR}")

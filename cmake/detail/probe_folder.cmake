# Gives the folder for probes built from source: in the user's cache if that is theirs alone, else
# in the build folder. The probe applies the same rule, but there is no probe yet.
function(_condacuda_probe_folder result)
  set(${result} "${CMAKE_BINARY_DIR}/CondaCUDA/cache/probes" PARENT_SCOPE)
  if(NOT CondaCUDA_CACHE_DIR STREQUAL "")
    if(NOT CondaCUDA_CACHE_DIR)
      return()
    endif()
    _condacuda_anchor(cache "${CondaCUDA_CACHE_DIR}" "")
  elseif(IS_ABSOLUTE "$ENV{XDG_CACHE_HOME}")
    set(cache "$ENV{XDG_CACHE_HOME}/condacuda")
  elseif(IS_DIRECTORY "$ENV{HOME}")
    set(cache "$ENV{HOME}/.cache/condacuda")
  else()
    return()
  endif()
  if(cache MATCHES "[;:,$\"`\\\\]")
    return()
  endif()
  execute_process(
    COMMAND
      sh -c
      [[umask 077 && mkdir -p "$1/probes" && test -w "$1/probes" && find -H "$1" -maxdepth 0 -user "$(id -u)" ! -perm /022]]
      sh "${cache}"
    OUTPUT_VARIABLE ours
    ERROR_QUIET
  )
  if(ours)
    set(${result} "${cache}/probes" PARENT_SCOPE)
  endif()
endfunction()

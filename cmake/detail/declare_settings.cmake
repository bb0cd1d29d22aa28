# Makes each setting a cache variable. Until a configure has succeeded, the environment variable of
# the same name in capitals seeds it.
function(_condacuda_declare_settings)
  set(
    settings
    "ENV|Name or path of a conda environment, or path of any CUDA toolkit"
    "USE_VERSION|CUDA release to pick among the installed toolkits"
    "DEVICE_CHECK|AUTO (default), REQUIRED or OFF"
    "LAUNCHER|Command that the device check runs under"
    "TARGET_MACHINES|Saved condacuda query --json files to build for"
    "MIN_GPUS|Least number of GPUs"
    "MIN_COMPUTE_CAPABILITY|Least compute capability of those GPUs"
    "MIN_MEMORY|Least memory of those GPUs, such as 16G"
    "RPATH|INSTALL (default), BUILD or OFF"
    "ENABLE_LANGUAGE|OFF for projects that only call CUDA libraries"
    "INSPECT|ON checks each program and shared library after it is linked"
    "COMPONENTS|Components that are required, beside those that the project names"
    "PYTHON|The interpreter or environment whose PyTorch is meant"
    "PROVISION|ON makes an environment if no installed toolkit fits"
    "LOCK_FILE|The exact packages of that environment"
    "IGNORE|Finding codes to demote to notes"
    "CACHE_DIR|Folder of the cache, or OFF to keep everything in the build folder"
    "DATA_DIR|Folder for what builds and programs depend on"
    "PROBE_EXECUTABLE|A ready condacuda program to use"
    "CHAINLOAD_TOOLCHAIN_FILE|Another toolchain file for CondaCUDA's to load"
  )
  foreach(setting IN LISTS settings)
    string(REGEX MATCH "^([A-Z_]+)[|](.*)" unused "${setting}")
    set(name "${CMAKE_MATCH_1}")
    set(seed "$ENV{CONDACUDA_${name}}")
    set(CondaCUDA_${name} "" CACHE STRING "${CMAKE_MATCH_2}")
    if(
      NOT DEFINED CACHE{_CondaCUDA_STATE}
      AND "$CACHE{CondaCUDA_${name}}" STREQUAL "$CACHE{_CondaCUDA_SEED_${name}}"
    )
      set_property(CACHE CondaCUDA_${name} PROPERTY VALUE "${seed}")
      set(_CondaCUDA_SEED_${name} "${seed}" CACHE INTERNAL "")
    endif()
    # The build tool reruns the configure in another folder.
    set(path "$CACHE{CondaCUDA_${name}}")
    if(path AND (name MATCHES "_DIR$" OR (name STREQUAL "PROBE_EXECUTABLE" AND path MATCHES "/")))
      _condacuda_anchor(path "${path}" "")
      set_property(CACHE CondaCUDA_${name} PROPERTY VALUE "${path}")
    endif()
    if(NOT name MATCHES "^(ENV|USE_VERSION|DEVICE_CHECK)$")
      mark_as_advanced(CondaCUDA_${name})
    endif()
  endforeach()
endfunction()

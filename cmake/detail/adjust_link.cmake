# Gives a program or a shared library the toolkit's folders, and as much of a run path as it needs.
function(_condacuda_adjust_link target directory traits)
  # It comes last, so the project's own folders come first.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${_CondaCUDA_SEAL_LIBRARIES})
  if(NOT "cuda" IN_LIST traits AND NOT _CondaCUDA_EVERY_TARGET)
    return()
  endif()
  set(run_path ${_CondaCUDA_RUN_PATH})
  set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${_CondaCUDA_CUDA_LINK_OPTIONS})
  if("companion" IN_LIST traits AND _CondaCUDA_HAS_COMPANIONS)
    set(run_path ${_CondaCUDA_COMPANION_RUN_PATH})
    set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${_CondaCUDA_COMPANION_LINK_OPTIONS})
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${_CondaCUDA_COMPANION_LIBRARIES})
  endif()

  foreach(name IN ITEMS SKIP_RPATH SKIP_INSTALL_RPATH CUDA_FLAGS)
    get_directory_property(${name} DIRECTORY "${directory}" DEFINITION CMAKE_${name})
  endforeach()
  get_property(runtime TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  get_property(link_flags TARGET ${target} PROPERTY LINK_FLAGS)
  get_property(link_options TARGET ${target} PROPERTY LINK_OPTIONS)
  string(TOUPPER "${runtime} ${CMAKE_CUDA_RUNTIME_LIBRARY_DEFAULT} ${CUDA_FLAGS}" runtime)
  if(
    runtime MATCHES "SHARED"
    OR NOT _CondaCUDA_RUN_PATH_IS_CUDAS
    OR "${link_flags};${link_options}" MATCHES "(^|[ ;])-l"
  )
    list(APPEND traits shared)
  endif()
  if(SKIP_RPATH OR NOT "shared" IN_LIST traits)
    set_target_properties(${target} PROPERTIES _CondaCUDA_NO_RUN_PATH TRUE _CondaCUDA_PLAIN TRUE)
  elseif(SKIP_INSTALL_RPATH OR _CondaCUDA_BUILD_TREE_ONLY)
    set_property(TARGET ${target} PROPERTY _CondaCUDA_NO_RUN_PATH TRUE)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${run_path})
  endif()
endfunction()

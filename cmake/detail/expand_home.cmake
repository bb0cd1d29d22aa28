# No shell expands the ~ of a -D option or a preset.
function(_condacuda_expand_home result path)
  if(path MATCHES "^~(/.*)")
    set(path "$ENV{HOME}${CMAKE_MATCH_1}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

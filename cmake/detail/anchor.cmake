# Makes a path absolute as a shell would, from `base` or else from the folder that cmake started in.
# No shell expands the ~ of a -D option or a preset.
function(_condacuda_anchor result path base)
  string(STRIP "${path}" path)
  if(path MATCHES "^~(/.*)?$")
    set(path "$ENV{HOME}${CMAKE_MATCH_1}")
  endif()
  if(NOT base)
    file(READ_SYMLINK /proc/self/cwd base)
  endif()
  cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${base}")
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

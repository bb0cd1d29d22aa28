# Gives the file of another toolkit that a search found, or nothing. `words` are its arguments.
function(_condacuda_foreign_find result found words)
  set(${result} "" PARENT_SCOPE)
  set(files "${found}")
  if(IS_DIRECTORY "${found}")
    list(FILTER words INCLUDE REGEX "^[^/].*[.]")
    list(TRANSFORM words PREPEND "${found}/" OUTPUT_VARIABLE files)
  endif()
  foreach(file IN LISTS files)
    if(NOT EXISTS "${file}")
      continue()
    endif()
    file(REAL_PATH "${file}" real)
    foreach(foreign IN LISTS _CondaCUDA_FOREIGN)
      string(FIND "\n${file}/\n${real}/" "\n${foreign}/" at)
      if(at GREATER -1 AND NOT real IN_LIST _CondaCUDA_ADMITTED)
        set(${result} "${file}" PARENT_SCOPE)
        return()
      endif()
    endforeach()
  endforeach()
endfunction()

# The body of find_path, find_file and find_library: the same search, but past other toolkits' files.
# It runs in the function that has the arguments, and hides from the search no name but its own.
macro(_condacuda_find_past_others _condacuda_command)
  _condacuda_is_normal_variable(_condacuda_normal "${_condacuda_variable}")
  set(_condacuda_given "${${_condacuda_variable}}")
  # A list would lose empty arguments, so each is passed by its name.
  set(_condacuda_call "")
  foreach(_condacuda_index RANGE 1 ${_condacuda_count})
    math(EXPR _condacuda_index "${_condacuda_index} - 1")
    string(APPEND _condacuda_call " \"$" "{ARGV${_condacuda_index}}\"")
  endforeach()
  set(_condacuda_passed "")
  while(TRUE)
    cmake_language(EVAL CODE "__${_condacuda_command}(${_condacuda_call})")
    set(_condacuda_file "")
    if(${_condacuda_variable} AND NOT _condacuda_given)
      _condacuda_foreign_find(_condacuda_file "${${_condacuda_variable}}" "${_condacuda_words}")
    endif()
    if(NOT _condacuda_file)
      break()
    endif()
    _condacuda_pass_over("${_condacuda_variable}" "${_condacuda_file}")
    if(_condacuda_file IN_LIST _condacuda_passed)
      break()
    endif()
    list(APPEND _condacuda_passed "${_condacuda_file}")
  endwhile()
  if(_condacuda_normal OR "NO_CACHE" IN_LIST _condacuda_words)
    set(${_condacuda_variable} "${${_condacuda_variable}}" PARENT_SCOPE)
  endif()
endmacro()

# Forgets a search's result, has the caller's next search leave its folder out, and says so.
function(_condacuda_pass_over _condacuda_name file)
  set(found "${${_condacuda_name}}")
  cmake_path(GET file PARENT_PATH folder)
  # find_library derives lib64 from lib after it has applied this list.
  string(REPLACE "/lib64" "/lib" plain "${folder}")
  set(CMAKE_IGNORE_PATH ${CMAKE_IGNORE_PATH} "${found}" "${folder}" "${plain}" PARENT_SCOPE)
  set(${_condacuda_name} "${_condacuda_name}-NOTFOUND" PARENT_SCOPE)
  if(DEFINED CACHE{${_condacuda_name}})
    set_property(CACHE ${_condacuda_name} PROPERTY VALUE "${_condacuda_name}-NOTFOUND")
  endif()
  cmake_path(GET file FILENAME name)
  execute_process(
    COMMAND "${_CondaCUDA_SEAL}/lacks" "${name}"
    OUTPUT_VARIABLE lacks
    OUTPUT_STRIP_TRAILING_WHITESPACE
  )
  string(
    REGEX REPLACE
    "^error(.*\n)(  in conda[^\n]*\n)?fix:"
    "note\\1if the project needs it:"
    _CondaCUDA_NOTES
    "${lacks}"
  )
  set(_CondaCUDA_SUMMARY "")
  set(_CondaCUDA_FINDINGS "")
  _condacuda_announce()
endfunction()

# Leads the project's own searches and checks to the toolkit, and past other toolkits.
macro(_condacuda_seal_searches)
  list(APPEND CMAKE_SYSTEM_LIBRARY_PATH ${_CondaCUDA_STUBS})
  if(_CondaCUDA_SEAL)
    set(CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE "${_CondaCUDA_SEAL}/try_compile.cmake")
    list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_PROJECT_CMAKE_TRY_COMPILE_INCLUDE)
  endif()
  # CMake can leave a folder out of a search, but not a file. So where another toolkit is in reach,
  # the commands are wrapped, unless someone else has done that.
  if(
    _CondaCUDA_FOREIGN
    AND NOT COMMAND _find_path
    AND NOT COMMAND _find_file
    AND NOT COMMAND _find_library
  )
    _condacuda_wrap_find_commands()
  endif()
endmacro()

# Defining NAME renames CMake's own to _NAME, and defining that renames it to __NAME. There it is
# safe from anyone who wraps the command later.
function(_condacuda_wrap_find_commands)
  foreach(name IN ITEMS find_path find_file find_library)
    set(
      body
      "set(_condacuda_variable \"\${ARGV0}\")\nset(_condacuda_count \${ARGC})\nset(_condacuda_words \"\${ARGN}\")"
    )
    foreach(wrapper IN ITEMS ${name} _${name})
      cmake_language(
        EVAL CODE
          "function(${wrapper})\n${body}\n_condacuda_find_past_others(${name})\nendfunction()"
      )
    endforeach()
  endforeach()
endfunction()

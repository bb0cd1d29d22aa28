# Puts the probe's detection of nvcc where enable_language(CUDA) looks for an earlier one.
function(_condacuda_take_detection file)
  # A project's first language finds these tools, and each language's file repeats them.
  set(_CMAKE_PROCESSING_LANGUAGE CUDA)
  include(CMakeFindBinUtils)
  set(CMAKE_EXECUTABLE_FORMAT ELF CACHE INTERNAL "Executable file format")
  set(text "${_CondaCUDA_DETECTION}")
  foreach(tool IN ITEMS CMAKE_AR CMAKE_RANLIB CMAKE_LINKER CMAKE_MT)
    if(text MATCHES "set[(]${tool} [^\n]*")
      string(REPLACE "${CMAKE_MATCH_0}" "set(${tool} \"${${tool}}\")" text "${text}")
    endif()
  endforeach()
  file(WRITE "${file}.part" "${text}")
  file(RENAME "${file}.part" "${file}")
endfunction()

# Under the toolchain file, enable_language(CUDA) reads a placeholder that calls this, since the
# project may have changed its flags by then. `earlier` serves if the probe has no other answer.
function(_condacuda_take_late_detection file earlier)
  set(_CondaCUDA_DETECTION "${earlier}")
  _condacuda_step(detection)
  _condacuda_take_detection("${file}")
endfunction()

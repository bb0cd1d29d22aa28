# Compilers read CPATH and nvcc's variables at build time. This puts `env` in front of any launcher
# that a target has, so that they get the checked values whichever shell runs the build.
function(_condacuda_pin_compilers target directory)
  get_property(rule TARGET ${target} PROPERTY RULE_LAUNCH_COMPILE)
  if(NOT rule)
    get_property(rule DIRECTORY "${directory}" PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  if(NOT rule)
    get_property(rule GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  # This older kind of launcher comes first, and ccache would take `env` for the compiler.
  if(rule)
    set_property(
      TARGET ${target}
      PROPERTY RULE_LAUNCH_COMPILE "${_CondaCUDA_RULE_LAUNCHER} ${rule}"
    )
    return()
  endif()
  foreach(language IN ITEMS C CXX CUDA)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    set_property(
      TARGET ${target}
      PROPERTY ${language}_COMPILER_LAUNCHER ${_CondaCUDA_COMPILER_LAUNCHER} ${launcher}
    )
  endforeach()
endfunction()

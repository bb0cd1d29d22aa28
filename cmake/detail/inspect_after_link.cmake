# Puts the probe in front of a target's link command. Unlike a POST_BUILD command, that can be done
# from any folder.
function(_condacuda_inspect_after_link target required)
  get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  _condacuda_rule_launcher(rule LINK ${target} "${directory}")
  string(REGEX REPLACE "^.* internal link [01] .* -- " "" rule "${rule}")
  _condacuda_keep_probe(runner)
  string(COMPARE EQUAL "${required}" TRUE required)
  set_property(
    TARGET ${target}
    PROPERTY
      RULE_LAUNCH_LINK
        "\"${runner}\" internal link ${required} ${_CondaCUDA_INSPECT_OPTIONS} -- ${rule}"
  )
endfunction()

# Whether CondaCUDA_DEVICE_CHECK is REQUIRED, for the places that cannot ask the probe.
function(_condacuda_device_required result)
  string(TOUPPER "${CondaCUDA_DEVICE_CHECK}" mode)
  string(STRIP "${mode}" mode)
  string(COMPARE EQUAL "${mode}" REQUIRED required)
  set(${result} ${required} PARENT_SCOPE)
endfunction()

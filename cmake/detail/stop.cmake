# The toolchain file has project() end with this when the plan has an error.
message(FATAL_ERROR "${_CondaCUDA_FINDINGS}")

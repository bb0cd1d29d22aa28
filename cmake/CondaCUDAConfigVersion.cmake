# The version that is asked for is the CUDA toolkit's, so the probe judges it, not this file.
set(PACKAGE_VERSION "")
set(PACKAGE_VERSION_COMPATIBLE TRUE)
set(PACKAGE_VERSION_EXACT TRUE)

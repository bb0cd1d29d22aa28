#!/bin/sh
# Stands in for nvcc in the unit tests. The file beside it, nvcc.facts, sets `version` and `targets`.
#   TEST_NVCC_SAYS, TEST_NVCC_STATUS   what a compile prints, and how it ends
#   TEST_INTRINSICS=broken             <immintrin.h> fails, as with GCC 12.4
root=${0%/bin/nvcc}
version='' targets=''
# shellcheck disable=SC1091
. "$root/bin/nvcc.facts"
case "$*" in
  --version) echo "Cuda compilation tools, release ${version%.*}, V$version" ;;
  --help) for target in $targets; do echo "'sm_$target',"; done ;;
  *--dryrun*) echo "#\$ PATH=$root/bin:$PATH" ;;
  *-D_AMXTILEINTRIN_H_INCLUDED*intrinsics.cu* | *intrinsics.cu*-D_AMXTILEINTRIN_H_INCLUDED*) ;;
  *intrinsics.cu*)
    [ "${TEST_INTRINSICS-}" = broken ] || exit 0
    echo '/gcc/amxtileintrin.h(42): error: identifier "__builtin_ia32_ldtilecfg" is undefined'
    exit 1
    ;;
  *)
    echo "$*" >>"$root/compiles"
    echo "${TEST_NVCC_SAYS-}"
    "$2" --as-host || exit
    exit "${TEST_NVCC_STATUS-0}"
    ;;
esac

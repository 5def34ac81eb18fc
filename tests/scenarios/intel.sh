# shellcheck shell=bash disable=SC2154,SC2016
# Intel's compiler has a proprietary licence, so this runs only on request, and CI does not require it:
#   FPROFDOCTOR_IFX=/path/to/ifx tools/test -R intel/

test_ifx() {
  [ -n "${FPROFDOCTOR_IFX:-}" ] || { echo "set FPROFDOCTOR_IFX to run this"; exit 77; }
  export LD_LIBRARY_PATH=${FPROFDOCTOR_IFX%/*}/../lib
  check --compiler "$FPROFDOCTOR_IFX"
  causes pg-ignored
  mentions pg-ignored 'gprof -p'
  check --compiler "$FPROFDOCTOR_IFX" --profiler callgrind
  healthy
  "$FPROFDOCTOR_IFX" -g "$src/names.f90" -o app
  check app --profiler vtune
  healthy
  mentions mangled-names 'shapesarea_mp_side_ is shapes::area::side, at names.f90:13'
  not grep -qF 'child._' report.json
}

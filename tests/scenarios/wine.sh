# shellcheck shell=bash disable=SC2154,SC2016
# Windows programs, run under Wine and examined from Linux.

needs "$win-gfortran" wine
fixed_base=-Wl,--disable-dynamicbase
export GPROF=$win-gprof

# The runtime leaves the padding of each arc unset; this gives all of them one value.
set_padding() {
  local at
  for ((at = $(peek gmon.out 16 4) + 20; at < $(stat -c %s gmon.out); at += 24)); do poke gmon.out $at "$1\\0\\0\\0"; done
}

test_empty_report_is_diagnosed_and_rescued() {
  aslr_launcher
  "$win-gfortran" -g -march=native -pg -static "${work[@]}" -o app.exe
  winrun aslr_run.exe app.exe
  equal "$(rows app.exe)" ''
  check app.exe gmon.out
  causes aslr-enabled
  symptom gmon-relocated aslr-enabled
  symptom empty-report gmon-relocated
  verified aslr-enabled data repair
  verified aslr-enabled probe disable-dynamicbase

  mv gmon.out moved.gmon
  winrun app.exe
  exits 0 repair app.exe moved.gmon gmon.out -o fixed
  equal "$(calls __kernels_MOD_heavy -S fixed/symbols.txt app.exe fixed/gmon.out)" 120
  profile '.functions[0] | .name == "kernels::heavy" and .calls == 60' app.exe moved.gmon
  "$win-gfortran" -O1 -g -pg -static "${work[@]}" -o other.exe
  refused 'not written by' repair other.exe moved.gmon -o wrong
}

test_fix_is_verified_on_the_probe() {
  aslr_launcher
  check --compiler "$win-gfortran" --link-flags=-static --runner 'wine aslr_run.exe' --ignore call-counts-garbled
  causes aslr-enabled
  verified aslr-enabled probe '0 rows before'
  check --compiler "$win-gcc" --link-flags=$fixed_base --runner 'wine aslr_run.exe' --ignore call-counts-garbled
  healthy
  quiet aslr-enabled probe-mismatch
}

test_run_that_was_not_moved() {
  "$win-gfortran" -pg -static "${work[@]}" -o app.exe
  check app.exe
  finding aslr-enabled '.severity == "error" and .confidence == "likely"'
  winrun app.exe
  set_padding '\0'
  check app.exe
  causes aslr-enabled
  finding aslr-enabled '.severity == "warning"'
  note debug-info-missing
  quiet call-counts-garbled pg-partial functions-folded local-symbols-stripped
}

test_billions_of_calls() {
  "$win-gfortran" -g -pg -static $fixed_base "${work[@]}" -o app.exe
  winrun app.exe
  set_padding '\2'
  equal "$(calls __kernels_MOD_light app.exe)" 8589934612
  check app.exe
  causes call-counts-garbled
  verified call-counts-garbled data
  profile 'any(.functions[]; .name == "kernels::light" and .calls == 20)' app.exe
}

test_gprof_for_another_target() {
  needs aarch64-linux-gnu-gprof
  "$win-gfortran" -g -pg -static $fixed_base "${work[@]}" -o app.exe
  winrun app.exe
  set_padding '\0'
  check app.exe --gprof aarch64-linux-gnu-gprof
  causes gprof-unusable
  verified gprof-unusable data
}

test_never_called_routine() {
  "$win-gfortran" -g -pg -static $fixed_base "$src/private.f90" -o app.exe
  winrun app.exe
  set_padding '\0'
  check app.exe
  causes misattributed-calls
  mentions misattributed-calls 'm::hidden.*never_called'
  profile '.functions[0] | .name == "m::hidden" and .calls == 40' app.exe
}

test_dll_wrote_the_profile() {
  "$win-gcc" -pg -shared $fixed_base "$src/mac_kernel.c" -o kernel.dll
  "$win-gcc" -pg $fixed_base "$src/mac_main.c" kernel.dll -o app.exe
  winrun app.exe
  check app.exe
  causes gmon-from-library
  symptom gmon-mismatch gmon-from-library
  mentions gmon-from-library kernel.dll
}

test_probe_without_its_dlls() {
  check --compiler "$win-gfortran" --link-flags=$fixed_base --runner wine --ignore call-counts-garbled
  causes runtime-library-mismatch
  symptom gmon-missing runtime-library-mismatch
  verified runtime-library-mismatch probe WINEPATH
  verified runtime-library-mismatch probe static
}

test_watched_run_says_what_it_could_not_see() {
  "$win-gfortran" -g -pg -static $fixed_base "${work[@]}" -o app.exe
  check app.exe --run --runner wine --ignore call-counts-garbled
  healthy
  report '.time | .sampled > 0 and .not_seen != null'
}

# shellcheck shell=bash disable=SC2154,SC2016,SC2017

contained_run() {
  cp "$src"/contained*.f90 .
  gfortran -g -pg contained.f90 contained_main.f90 -o app
  ./app
}

test_contained_procedure() {
  contained_run
  equal "$(hottest app)" frame_dummy
  check app
  causes misattributed-time
  symptom misattributed-calls misattributed-time
  mentions misattributed-time 'frame_dummy.*outer::inner'
  verified misattributed-time data repair
  profile '.functions[0] | .symbol == "inner.0" and .name == "outer::inner" and .calls == 2 and (.gprof_error | test("frame_dummy"))' app
  profile '.lines[0] | .line == 12 and (.text | test("do i = 1, 5"))' app --lines
  exits 0 profile app --lines
  prints '####.* outer::inner +! gprof gives its time to frame_dummy' cat out.txt
  prints 'contained.f90:12 +do i' cat out.txt
  PATH=$(dirname "$doctor"):$PATH eval "$(snippet misattributed-time)" >shown.txt
  prints ' 2 .* inner.0$' cat shown.txt
}

test_contained_procedure_that_gprof_gets_right() {
  cat "$src/contained.f90" "$src/contained_main.f90" >one.f90
  gfortran -g -pg one.f90 -o app
  ./app
  equal "$(hottest app)" inner.0
  check app
  healthy
}

test_mended_gprof_draws_no_alarm() {
  contained_run
  nm --defined-only app >all.txt
  program mended "exec gprof -S '$PWD/all.txt' \"\$@\""
  check app --gprof ./mended
  healthy
  quiet misattributed-time misattributed-calls gprof-unusable
}

test_openmp_region_goes_under_its_owner() {
  local flags
  for flags in -O0 -O2; do
    gfortran -g $flags -fno-inline -pg -fopenmp "$src/openmp.f90" -o app
    OMP_NUM_THREADS=1 ./app
    check app
    causes misattributed-time
    quiet calls-lost
    profile '.functions[0] | .name == "grid::sweep" and .part == "OpenMP region"' app
    exits 0 repair app -o fixed
    prints 'added one call from grid::sweep' cat out.txt
    prints '^\[[0-9]+\] +(100\.0|9[0-9]\.[0-9]) .* __grid_MOD_sweep \[' gprof -b -q -S fixed/symbols.txt app fixed/gmon.out
  done
}

test_optimiser_clone() {
  gcc -O2 -pg "$src/clone.c" -o app
  ./app
  check app
  causes misattributed-time
  mentions misattributed-time hot.isra.0
}

test_stub_time() {
  needs ld.lld
  local linker
  for linker in bfd:_init lld:_fini; do
    gfortran -g -pg -fuse-ld="${linker%:*}" "$src/short_intrinsics.f90" -o app
    ./app
    # Whether a tick lands on one jump is chance, so some are put there.
    local stub
    stub=$((16#$(objdump -d app | awk '/<_gfortran_string_len_trim@plt>:/ { print $1 }')))
    poke gmon.out $((61 + (stub + 8) / 4 * 2)) '\x50'
    check app --ignore percent-sum
    causes stub-time
    mentions stub-time "${linker#*:}.*string_len_trim"
    note time-in-libraries
    mentions time-in-libraries LEN_TRIM
  done
}

test_fentry_with_host_variables() {
  cat "$src/contained.f90" "$src/contained_main.f90" >one.f90
  gfortran -g -pg -mfentry one.f90 -o app
  ./app
  equal "$(calls inner.0 app)" ''
  check app
  causes calls-lost
  verified calls-lost probe
}

test_percentages_add_up() {
  gfortran -g -pg -static "${work[@]}" -o app
  ./app
  check app
  quiet percent-sum
}

test_profile_agrees_with_gprof_on_every_call_count() {
  local flags
  for flags in -O0 '-O1 -fno-inline -static'; do
    # shellcheck disable=SC2086
    gcc -g -pg $flags "$src/recursion.c" -o app
    ./app
    profile 'any(.functions[]; .name == "fibonacci" and .calls == 3 and .recursive_calls > 1000)' app
    equal "$(jq -r '.functions[] | select(.calls) | "\(.symbol) \(.calls)"' profile.json | sort)" \
      "$(rows app | awk 'NF == 7 { print $7, $4 }' | sort)"
  done
}

test_repair_never_harms_a_file() {
  contained_run
  cp gmon.out before
  refused 'would replace the input' repair app gmon.out -o .
  refused 'not from an earlier repair' repair app before -o .
  refused 'would replace the input' profile app -o gmon.out
  cmp gmon.out before
  exits 0 repair app -o fixed
  exits 0 repair app -o fixed
  check app fixed/gmon.out --ignore misattributed-time
  healthy
  mkdir -p blocked/symbols.txt
  refused 'it is a folder' repair app -o blocked
  equal "$(ls blocked)" symbols.txt
}

test_profile_needs_its_inputs() {
  gfortran -pg "${work[@]}" -o app
  refused 'no gmon.out' profile app
  ./app
  refused 'name the program' profile gmon.out
  refused 'Compile it with -g' profile app --lines
  profile '.functions[0].name == "kernels::heavy"' app
}

test_the_first_screen() {
  cp "$src/intrinsics.f90" "${work[@]}" .
  gfortran -O2 -g -pg kernels.f90 main.f90 -fno-inline -o app
  rm kernels.f90
  exits 0 check app --run
  test "$(wc -l <out.txt)" -le 24
  gfortran -g -pg intrinsics.f90 -o app
  exits 1 check app --run
  prints 'static-libgfortran -o app' head -24 out.txt
}

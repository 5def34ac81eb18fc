# shellcheck shell=bash disable=SC2154,SC2016,SC2086

test_healthy() {
  gfortran -g -pg "${work[@]}" -o app
  ./app
  check gmon.out app
  healthy
  note unoptimized-build
  quiet pg-missing pg-missing-at-link pg-missing-at-compile pg-partial symbols-stripped local-symbols-stripped
  quiet functions-inlined functions-folded tail-calls debug-info-missing time-in-libraries
  quiet gmon-corrupt gmon-mismatch gmon-stale gmon-relocated gmon-from-library no-samples counter-overflow
  quiet empty-report misattributed-time misattributed-calls calls-lost stub-time
}

test_healthy_in_every_kind_of_link() {
  needs ld.lld
  sed s/0.0078/0.004/ "$src/kernels.f90" >kernels.f90
  local flags
  for flags in -no-pie -static -static-pie -static-libgfortran -fuse-ld=gold -fuse-ld=lld -flto -fno-plt -mfentry \
    '-fno-pie -no-pie -fcf-protection -Wl,-z,ibtplt' '-static -fuse-ld=gold' '-g -gdwarf-4 -gz' '-g -gsplit-dwarf'; do
    gfortran -O2 -fno-inline -pg $flags kernels.f90 "$src/main.f90" -o app
    ./app
    check app --ignore percent-sum --ignore misattributed-time --ignore misattributed-calls
    healthy
    quiet pg-partial gmon-mismatch local-symbols-stripped
  done
}

test_no_pg() {
  gfortran -g "${work[@]}" -o app
  check app
  causes pg-missing
  verified pg-missing probe
  gfortran -flto -pg -c "${work[@]}"
  gfortran -flto ./*.o -o app
  check app
  causes pg-missing
}

test_pg_at_compile_only() {
  gfortran -g -pg -c "${work[@]}"
  local flags
  for flags in -pie -static -s; do
    gfortran $flags ./*.o -o app
    check app --ignore symbols-stripped
    causes pg-missing-at-link
  done
  finding pg-missing-at-link '.fixes[0] | .link_flags.add == ["-pg"] and .compile_flags.add == [] and .verified == "probe"'
  eval "$(snippet pg-missing-at-link)"
  ./app
  equal "$(calls __kernels_MOD_heavy app)" 60
}

test_pg_at_link_only() {
  gfortran -g -c "${work[@]}"
  local flags
  for flags in -pie -static; do
    gfortran -pg $flags ./*.o -o app
    check app
    causes pg-missing-at-compile
  done
}

test_one_file_without_pg() {
  gfortran -g -c "$src/kernels.f90"
  gfortran -g -pg kernels.o "$src/main.f90" -o app
  ./app
  check app
  causes pg-partial
  mentions pg-partial kernels.f90
  gfortran -g -pg -c "$src/kernels.f90"
  gfortran -g -c "$src/main.f90"
  gfortran -pg kernels.o main.o -o app
  ./app
  check app
  healthy
  note pg-partial
}

test_units_are_judged_on_every_processor() {
  needs i686-linux-gnu-gcc arm-linux-gnueabihf-gcc aarch64-linux-gnu-gcc s390x-linux-gnu-gcc "$win-gcc" i686-w64-mingw32-gcc
  local cc flags
  for cc in gcc i686-linux-gnu-gcc arm-linux-gnueabihf-gcc 'arm-linux-gnueabihf-gcc -marm' aarch64-linux-gnu-gcc \
    s390x-linux-gnu-gcc "$win-gcc" i686-w64-mingw32-gcc; do
    for flags in '-g' '-O2 -static' '-O2 -fno-pie -no-pie' '-O2 -fno-plt'; do
      echo "$cc $flags"
      $cc $flags -pg "$src/mac_kernel.c" "$src/mac_main.c" -o whole.exe
      check whole.exe --ignore aslr-enabled
      healthy
      quiet pg-partial
      $cc $flags -c "$src/mac_kernel.c"
      $cc $flags -pg mac_kernel.o "$src/mac_main.c" -o part.exe
      check part.exe --ignore aslr-enabled
      causes pg-partial
      mentions pg-partial 'counted for kernel[.]'
    done
  done
}

test_units_are_unknown_on_other_processors() {
  gcc -pg "$src/behave.c" -o app
  poke app 18 '\xf3\x00'
  check app --gprof gprof
  healthy
  report 'any(.checks[]; .id == "pg-partial" and .status == "unknown")'
}

test_stripped() {
  gfortran -pg "${work[@]}" -o whole
  strip whole -o app
  ./app
  check app
  causes symbols-stripped
  quiet gmon-mismatch
  verified symbols-stripped data whole
  verified symbols-stripped probe
  check app --ignore symbols-stripped
  healthy
  gfortran -pg -static -s "${work[@]}" -o app
  ./app
  check app
  causes symbols-stripped
}

test_local_symbols_stripped() {
  gcc -O2 -pg -fuse-ld=gold "$src/statics.c" -o app
  strip -x app
  ./app
  check app
  causes local-symbols-stripped
  symptom percent-sum local-symbols-stripped
  mentions percent-sum 'before the first routine'
  profile 'any(.functions[]; (.name | test("unnamed")) and .samples > 3)' app
  gfortran -pg -Wl,-x "$src/private.f90" -o app
  ./app
  check app
  causes local-symbols-stripped
  symptom misattributed-time local-symbols-stripped
  mentions local-symbols-stripped 'without -Wl,-x'
}

test_routine_that_only_the_debug_information_names() {
  gcc -g -pg "$src/statics.c" -o app
  ./app
  objcopy --strip-symbol=seen app
  touch gmon.out
  check app
  causes local-symbols-stripped
  mentions local-symbols-stripped 'no symbol: seen.*objcopy'
  not mentions local-symbols-stripped 'Wl,-x|static'
  exits 0 repair app -o fixed
  prints '^Checked' cat out.txt
  equal "$(calls seen -S fixed/symbols.txt app fixed/gmon.out)" 1
}

test_example_commands_build_the_program() {
  gfortran -fopenmp -pg -c "$src/openmp.f90"
  gfortran -fopenmp openmp.o -o app
  check app
  snippet pg-missing-at-link | bash -e
  check app
  quiet pg-missing-at-link
  rm app ./*.o ./*.mod
  mkdir sources
  cp "$src/kernels.f90" sources/z.f90
  cp "$src/main.f90" sources/a.f90
  check sources/*.f90 --link-flags=-s
  snippet symbols-stripped | bash -e
  check app
  quiet symbols-stripped
}

test_inlined() {
  gfortran -g -O2 -pg "$src/inlined.f90" -o app
  ./app
  check app
  causes functions-inlined
  mentions functions-inlined 'solver::relax'
  verified functions-inlined probe no-inline
  quiet unoptimized-build
  profile '.functions[0].name == "solver::relax" and (.lines[0].line | . == 13 or . == 14)' app --lines
}

test_inlining_from_recorded_switches() {
  gfortran -frecord-gcc-switches -O2 -pg "$src/inlined.f90" -o app
  check app
  healthy
  note functions-inlined
  gfortran -frecord-gcc-switches -pg "$src/inlined.f90" -o app
  check app
  note unoptimized-build
  quiet functions-inlined
}

test_system_headers_are_not_the_users() {
  needs g++
  g++ -g -O2 -pg "$src/library_templates.cpp" -o app
  ./app
  check app --ignore misattributed-time --ignore misattributed-calls
  healthy
  quiet functions-inlined pg-partial functions-folded
  profile 'any(.functions[]; .name == "numbers::shuffle_and_sort(unsigned int)" and .calls > 0)' app
}

test_twins() {
  gfortran -g -O2 -fno-inline -pg "$src/twins.f90" -o app
  ./app
  check app
  causes functions-folded
  mentions functions-folded used_twin
  profile '.functions[0].also_named == ["twins::used_twin"]' app
  grep -v private "$src/twins.f90" >public.f90
  gfortran -g -O2 -fno-inline -pg public.f90 -o app
  ./app
  check app
  causes functions-folded
  gfortran -g -O2 -fno-inline -fno-ipa-icf -pg "$src/twins.f90" -o app
  ./app
  check app
  quiet functions-folded
}

test_tail_calls() {
  gfortran -g -O2 -fno-inline -pg "${work[@]}" -o app
  ./app
  check app
  healthy
  note tail-calls
  mentions tail-calls 'kernels::driver calls kernels::light'
}

test_lines_wanted_without_g() {
  gfortran -pg "${work[@]}" -o app
  check app
  healthy
  note debug-info-missing
  check app --lines
  causes debug-info-missing
  verified debug-info-missing probe
}

# shellcheck shell=bash disable=SC2154,SC2016

test_healthy_fortran() {
  check
  healthy
  quiet compiler-missing compiler-broken compiler-shadowed toolchain-mixed pg-unsupported pg-ignored
  quiet profiling-runtime-missing gprof-missing gprof-unusable probe-mismatch flag-conflict gmon-missing
  report 'any(.compilers[]; .examined and .version != null and .target != null and .installation == "/usr")'
  equal "$(ls)" report.json
  prints ' -c probe.f90 ' "$doctor" check -v
  prints ' -c probe_main.f90 ' "$doctor" check -v --flags=-O1
}

test_healthy_c_and_cxx() {
  needs clang g++ clang++
  local compiler
  for compiler in gcc g++ clang clang++; do
    check --compiler $compiler
    healthy
    quiet probe-mismatch
  done
}

test_healthy_under_strict_and_optimising_flags() {
  needs ld.lld
  check --flags='-std=f95 -ffixed-form -Wall -Wextra -Werror -fimplicit-none -fdefault-real-8 -fcheck=all'
  healthy
  check --compiler gcc --flags='-std=c89 -pedantic-errors -Wall -Wextra -Werror -O2 -fno-inline'
  healthy
  note misattributed-time
  check --flags='-O3 -fno-inline' --link-flags='-static -fuse-ld=gold'
  healthy
  check --flags='-O2 -fno-inline -flto'
  healthy
  check --flags='-ffunction-sections' --link-flags='-fuse-ld=lld -Wl,--gc-sections'
  healthy
}

test_relative_paths_in_flags() {
  mkdir include
  echo '#define FROM_HERE' >include/mine.h
  check --compiler gcc --flags='-Iinclude -include mine.h'
  healthy
}

test_default_compiler_follows_fc_then_cc() {
  only_tools bin gcc as ld gprof
  PATH=$PWD/bin CC=gcc "$doctor" check --format json >report.json
  report '.subject | startswith("gcc")'
  FC=no-such-fortran check
  causes compiler-missing
  mentions compiler-missing FC
  verified compiler-missing probe gfortran
}

test_other_targets() {
  needs aarch64-linux-gnu-gcc qemu-aarch64
  check --compiler aarch64-linux-gnu-gcc
  causes
  report '.verdict == "unknown" and (.scope | test("never run"))'
  report 'any(.checks[]; .id == "gmon-missing" and .status == "skipped" and (.reason | test("--runner")))'
  local next
  next=$(jq -r '.next[0].command' report.json)
  PATH=$(dirname "$doctor"):$PATH bash -c "$next" >report.json
  healthy
  quiet probe-mismatch
  report '.subject | test("aarch64-linux-gnu-gprof")'
}

test_no_compiler() {
  mkdir empty
  PATH=$PWD/empty check
  causes compiler-missing gprof-missing
  mentions compiler-missing install
}

test_no_gprof() {
  only_tools bin gfortran as ld
  PATH=$PWD/bin check
  causes gprof-missing
  verified gprof-missing probe /usr/bin/gprof
}

test_unknown_flag() {
  check --flags='-O1 -fno-inline -fno-such-thing -Wall'
  causes compiler-broken
  finding compiler-broken '.fixes[0].compile_flags.remove == ["-fno-such-thing"]'
  verified compiler-broken probe
}

test_conflicting_flags() {
  check --flags=-fomit-frame-pointer
  causes flag-conflict
  finding flag-conflict '[.fixes[].verified] == ["probe", "probe"]'
  check --link-flags=-nostartfiles
  causes flag-conflict
  verified flag-conflict probe nostartfiles
  check --compiler gcc --flags='-fno-pie -no-pie -mfentry -mnop-mcount'
  causes flag-conflict
  symptom pg-missing-at-compile flag-conflict
  finding flag-conflict '.fixes[0].compile_flags.remove == ["-mnop-mcount"]'
}

test_three_faults_in_a_row() {
  check --flags='-O2 -fomit-frame-pointer' --link-flags=-Wl,-O1,-s
  causes flag-conflict symbols-stripped functions-inlined
  verified flag-conflict probe
  verified symbols-stripped probe
  verified functions-inlined probe no-inline
  report '.combined_fix | .verified == "probe" and .link_flags.add == ["-Wl,-O1", "-fno-inline"]'
}

test_hazards_that_flags_bring_about() {
  check --flags=-fopenmp
  causes misattributed-time
  verified misattributed-time probe repair
  check --flags=-mfentry
  causes calls-lost
  verified calls-lost probe mno-fentry
}

test_musl() {
  needs musl-gcc
  check --compiler musl-gcc
  causes profiling-runtime-missing
  mentions profiling-runtime-missing mcount
  musl-gcc -c "$src/behave.c"
  musl-gcc -pg behave.o -o app
  check app
  causes profiling-runtime-missing
}

test_flang() {
  needs flang-22
  check --compiler flang-22
  causes pg-unsupported
  verified pg-unsupported probe gfortran
}

drops_pg() { program "$1" 'for a; do shift; [ "$a" = -pg ] || set -- "$@" "$a"; done' "exec $(command -v gfortran) \"\$@\""; }

test_compiler_that_ignores_pg() {
  drops_pg 'my tools/fortran'
  check --compiler 'my tools/fortran'
  causes pg-ignored
  symptom gmon-missing pg-ignored
}

test_bad_compiler_first_on_path() {
  drops_pg 'old gcc/gfortran'
  PATH="$PWD/old gcc:$PATH" check
  causes compiler-shadowed
  symptom pg-ignored compiler-shadowed
  verified compiler-shadowed probe PATH
}

test_working_compiler_first_on_path() {
  program other/gfortran "exec $(command -v gfortran) \"\$@\""
  PATH="$PWD/other:$PATH" check
  healthy
  note compiler-shadowed
  # The flags fail with both, so the order is not to blame.
  PATH="$PWD/other:$PATH" check --link-flags=-s
  causes symbols-stripped
  only_tools links gfortran
  PATH="$PWD/links:$PATH" check
  quiet compiler-shadowed
}

test_foreign_linker() {
  program other/bin/ld 'echo "ld: unrecognised emulation mode" >&2; exit 1'
  PATH="$PWD/other/bin:$PATH" check
  causes toolchain-mixed
  symptom compiler-broken toolchain-mixed
  verified toolchain-mixed probe
}

test_gprof_that_loses_rows() {
  program other/bin/gprof "$(command -v gprof) \"\$@\" | grep -v '^ *[0-9]'"
  PATH="$PWD/other/bin:$PATH" check
  causes gprof-unusable
  symptom empty-report gprof-unusable
  verified gprof-unusable probe /usr/bin/gprof
}

test_gprof_that_misreports() {
  program other/bin/gprof "$(command -v gprof) \"\$@\" | sed '/probe_heavy/s/ 12 / 13 /'"
  PATH="$PWD/other/bin:$PATH" check
  causes gprof-unusable
  mentions gprof-unusable '13 calls'
}

test_runtime_that_miscounts() {
  # The last byte but three is the low byte of the last arc's count.
  program runner '"$@"' 'size=$(stat -c %s gmon.out)' \
    'for ((at = size - 4; at > size - 130; at -= 21)); do printf "\x63" | dd of=gmon.out bs=1 seek=$at conv=notrunc status=none; done'
  check --runner ./runner
  causes probe-mismatch
  mentions probe-mismatch 'says 99'
}

test_all_compilers() {
  needs flang-22 clang g++
  only_tools bin gfortran gcc cc g++ flang-22 as ld gprof
  PATH=$PWD/bin check --all
  healthy
  equal "$(jq -r '[.compilers[] | (.path | sub(".*/"; "")) + "=" + .result] | sort | join(" ")' report.json)" \
    'flang-22=broken: pg-unsupported g++=healthy gcc=healthy gfortran=healthy'
}

test_gfortran_16_with_gprof_2_46() {
  needs "$new_tools/x86_64-conda-linux-gnu-gfortran"
  check --compiler "$new_tools/x86_64-conda-linux-gnu-gfortran"
  healthy
  report '.subject | test("gprof 2.46")'
  note calls-lost
}

test_longer_probe_reads_the_clock_no_more_often() {
  printf '%s\n' '#include <stdio.h>' 'void __real__gfortran_cpu_time_4(float* now);' \
    'void __wrap__gfortran_cpu_time_4(float* now) { puts("read"); __real__gfortran_cpu_time_4(now); }' >readings.c
  gfortran "$src"/../probes/probe_{work,main}.f90 readings.c -Wl,--wrap=_gfortran_cpu_time_4 -o probe
  local usual
  usual=$(./probe | wc -l)
  touch longer
  [ "$(./probe | wc -l)" -lt $((3 * usual)) ]
}

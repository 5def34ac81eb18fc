# shellcheck shell=bash disable=SC2154,SC2016,SC2017

profiled_run() {
  gfortran -g -pg "${work[@]}" -o app
  ./app
}

# The offset in gmon.out of the counter for the start of a symbol, plus 16 bytes.
counter_of() { echo $((61 + (16#$(nm app | awk -v name="$1" '$3 == name { print $1 }') + 16) / 4 * 2)); }

test_other_widths_and_byte_orders() {
  needs s390x-linux-gnu-gcc qemu-s390x arm-linux-gnueabihf-gcc qemu-arm i686-linux-gnu-gcc qemu-i386
  cp "$src/behave.c" work.c
  local target
  for target in s390x-linux-gnu:s390x arm-linux-gnueabihf:arm i686-linux-gnu:i386; do
    "${target%:*}-gcc" -g -pg -static work.c -o app
    "qemu-${target#*:}" ./app
    check app --ignore percent-sum
    healthy
    quiet gmon-mismatch gprof-unusable
    profile '.functions[0] | .name == "work" and .calls == 1' app
    exits 0 repair app -o fixed
    prints '^Checked' cat out.txt
    check gmon.out
    healthy
  done
  gcc -pg work.c -o native
  check native gmon.out
  causes gmon-mismatch
  mentions gmon-mismatch 32-bit
}

test_null_buckets() {
  gcc -g -pg "$src/behave.c" -o app
  ./app brief
  check app
  causes no-samples
  symptom empty-report no-samples
  check gmon.out
  causes no-samples
}

test_sample_counts() {
  gcc -g -pg "$src/behave.c" -o app
  ./app brief
  local expected
  for expected in '\x13:warning' '\x14:note'; do
    poke gmon.out "$(counter_of work)" "${expected%:*}"
    check app
    fires few-samples
    finding few-samples ".severity == \"${expected#*:}\""
  done
  poke gmon.out "$(counter_of work)" '\x64'
  check app
  quiet few-samples
}

test_profile_of_another_program() {
  gcc -pg "$src/behave.c" -o other
  gfortran -g -pg "${work[@]}" -o app
  ./other
  check app
  causes gmon-mismatch
  verified gmon-mismatch data other
  refused 'not written by this build of app.*fits other' profile app
  refused 'not written by' repair app -o fixed
  not test -e fixed
}

test_routines_reordered_in_the_same_space() {
  local small='void small(void) { s++; }' large='void large(void) { for (int i = 0; i < 1e8; i++) s += i; }'
  echo "volatile int s; $small $large int main(void) { small(); large(); }" >first.c
  echo "volatile int s; $large $small int main(void) { small(); large(); }" >second.c
  gcc -pg second.c -o app
  gcc -pg first.c -o old
  ./old
  check app
  causes gmon-mismatch
  mentions gmon-mismatch 'records no call'
}

test_stale() {
  profiled_run
  touch -d '1 hour ago' gmon.out
  check app
  causes gmon-stale
  finding gmon-stale '.confidence != "proven"'
}

test_damage() {
  profiled_run
  mv gmon.out whole
  local size
  size=$(stat -c %s whole)
  damaged() {
    check app gmon.out
    causes gmon-corrupt
    mentions gmon-corrupt "$1"
    report 'all(.commands[]; test("gprof .*/gmon.out$") | not) or any(.commands[]; test("symbols.txt"))'
  }
  : >gmon.out
  damaged empty
  head -c 10 whole >gmon.out
  damaged 'byte 10'
  head -c 900 whole >gmon.out
  damaged 'byte 900'
  head -c 4000 /dev/zero >gmon.out
  damaged 'zero bytes'
  { cat whole; head -c 100 /dev/zero; } >gmon.out
  damaged "byte $size"
  echo 'gmon.out: No such file or directory' >gmon.out
  damaged text
  iconv -f latin1 -t UTF-16 whole >gmon.out
  damaged UTF-16

  head -c $((size - 5)) whole >gmon.out
  damaged 'list of calls'
  verified gmon-corrupt data repair
  exits 0 repair app gmon.out -o fixed
  prints 'Gone: the call counts' cat out.txt
  equal "$(hottest -S fixed/symbols.txt app fixed/gmon.out)" __kernels_MOD_heavy
}

test_sum_and_several_files() {
  gfortran -g -pg "${work[@]}" -o app
  GMON_OUT_PREFIX=gmon.out ./app &
  GMON_OUT_PREFIX=gmon.out ./app
  wait
  touch gmon.out.*
  check app
  healthy
  quiet gmon-mixed-runs
  profile '.files == 2 and (.functions[0] | .calls == 120 and .seconds_per_file.least <= .seconds_per_file.greatest)' app
  gprof -s app gmon.out.*
  check app gmon.sum
  healthy
  quiet gmon-mismatch
  profile '.functions[0].calls == 120' app gmon.sum

  local files=(gmon.out.*)
  touch -d '2 hours ago' app
  touch -d '1 hour ago' "${files[0]}"
  check app
  causes gmon-mixed-runs
  mentions gmon-mixed-runs "${files[0]}"
}

test_overflow_in_a_merge() {
  gcc -g -pg "$src/behave.c" -o app
  ./app brief
  poke gmon.out "$(counter_of work)" '\x40\x9c'
  cp gmon.out second.gmon
  check app gmon.out second.gmon --ignore percent-sum
  causes counter-overflow
  profile '.functions[0] | .name == "work" and .samples >= 80000' app gmon.out second.gmon
  exits 0 repair app gmon.out second.gmon -o fixed
  equal "$(rows -S fixed/symbols.txt app fixed/gmon.out | awk 'NR == 1 { print $3, $NF }')" '800.00 work'
  profile '.functions[0].samples >= 80000' app fixed/gmon.out
}

test_calls_into_a_profiled_library() {
  gcc -pg -fPIC -shared "$src/mac_kernel.c" -o libkernel.so
  gcc -pg "$src/mac_main.c" ./libkernel.so -o app
  ./app
  check app --ignore no-samples
  quiet gmon-mismatch
}

test_folder() {
  mkdir -p project/bin project/CMakeFiles
  gcc -pg "$src/behave.c" -o project/CMakeFiles/a.out
  gfortran -pg "${work[@]}" -o project/bin/app
  gcc -pg "$src/clone.c" -o project/bin/newer
  (cd project; bin/app)
  check project
  healthy
  report '.choices[0] | test("project/bin/app.*fits")'
}

# shellcheck shell=bash disable=SC2154,SC2016
# Programs that cannot run here: 32-bit Windows, and boards. Their profiles are written from their real addresses.

address() { echo $((0x$("$prefix-nm" "$1" | awk -v name="$2" '$3 == name { print $1 }') + ${3:-0})); }
# histogram gnu|mingw RATE LOW HIGH [ADDRESS SAMPLES]...: prints a 32-bit profile that has no calls yet.
histogram() {
  perl -e 'my ($layout, $rate, $low, $high, %samples) = @ARGV;
    ($low, $high) = ($low & ~3, $high + 3 & ~3);
    my @buckets = (0) x (($high - $low) / 4);
    $buckets[($_ - $low) / 4] = $samples{$_} for keys %samples;
    print $layout eq "gnu" ? pack("a4Vx13V4a15a", "gmon", 1, $low, $high, scalar @buckets, $rate, "seconds", "s")
                           : pack("V5x12", $low, $high, 32 + 2 * @buckets, 0x51879, $rate), pack("v*", @buckets)' "$@"
}
# after_call PROGRAM ROUTINE CALLEE: the address to which that call returns.
after_call() {
  echo $((0x$("$prefix-objdump" -d --no-show-raw-insn --disassemble="$2" "$1" | grep -m1 -A1 -E "(call|bl)\s.*<[a-z_]*$3[a-z_]*>" | awk -F: 'END { print $1 }' | tr -d ' ')))
}

windows_32_pair() {
  prefix=i686-w64-mingw32
  needs "$prefix-gcc"
  "$prefix-gcc" -g -pg -Wl,--disable-dynamicbase "$1" -o app.exe
  histogram mingw 100 "$(address app.exe __eprol)" "$(address app.exe etext)" "$(address app.exe "$2" 12)" 300 >gmon.out
  perl -e 'print pack("V3", @ARGV)' "$(after_call app.exe _outer inner)" "$(after_call app.exe _inner mcount)" 20 >>gmon.out
}

test_32_bit_windows() {
  windows_32_pair "$src/steps.c" _inner
  check app.exe gmon.out
  healthy
  quiet gprof-unusable pg-partial
  exits 0 repair app.exe gmon.out -o fixed
  equal "$(GPROF=$prefix-gprof calls inner -S fixed/symbols.txt app.exe fixed/gmon.out)" 20
}

test_a_label_is_no_routine() {
  sed 's/void inner(void) {/& __asm__("nop; _midway:");/' "$src/steps.c" >label.c
  windows_32_pair label.c _midway
  profile '.functions[0] | .name == "inner" and .samples == 300 and .calls == 20' app.exe gmon.out
  equal "$(GPROF=$prefix-gprof hottest app.exe)" midway
  check app.exe gmon.out
  mentions misattributed-time 'takes a label'
}

test_mingws_runtime_is_not_the_users() {
  needs "$win-g++"
  "$win-objcopy" -g "$("$win-g++" -print-file-name=libgmon.a)" libgmon.a
  "$win-objcopy" -g "$("$win-g++" -print-file-name=libstdc++.a)" libcxx.a
  "$win-g++" -g -pg -static -Wl,--disable-dynamicbase,-u,monstartup,-u,__cxa_demangle -xc++ "$src/steps.c" -xnone libgmon.a libcxx.a -o app.exe
  check app.exe
  quiet pg-partial debug-info-partial
}

# firmware [FLAG]
firmware() {
  prefix=arm-linux-gnueabihf
  needs "$prefix-gcc"
  echo 'int main(void); void reset(void) { main(); } __attribute__((naked)) void __gnu_mcount_nc(void) { __asm__("mov ip, lr; pop {lr}; bx ip"); }' >board.c
  "$prefix-gcc" -g -marm -fno-pie -c board.c
  "$prefix-gcc" -g -marm -fno-pie -nostdlib -static -e reset -Wl,-Ttext=0x8000000,--defsym=clock=reset "$@" "$src/steps.c" board.o -o firmware.elf
}
speaks_of_no_computer() { not report '[.findings, .next] | tostring | test("glibc|perf |--run\\b")'; }

test_a_board_with_its_own_library() {
  firmware -pg
  histogram gnu 1000 "$(address firmware.elf inner)" "$(address firmware.elf reset)" "$(address firmware.elf inner 24)" 900 >gmon.out
  perl -e 'print pack("CV3", 1, @ARGV)' "$(after_call firmware.elf outer inner)" "$(after_call firmware.elf inner mcount)" 20 >>gmon.out
  check firmware.elf gmon.out
  quiet gmon-mismatch pg-missing-at-link
  speaks_of_no_computer
  profile '.functions[0] | .name == "inner" and .seconds == 0.9 and .calls == 20' firmware.elf gmon.out
}

test_a_debug_probe() {
  firmware
  check firmware.elf
  causes profiling-runtime-missing
  speaks_of_no_computer
  local hot
  hot=$(address firmware.elf inner 16)
  histogram gnu 70 "$hot" $((hot + 8)) "$hot" 700 >gmon.out
  check firmware.elf gmon.out
  healthy
  profile '.functions[0] | .name == "inner" and .seconds == 10' firmware.elf gmon.out
  histogram gnu 70 4096 4104 4096 700 >gmon.out
  check firmware.elf gmon.out
  causes gmon-mismatch
}

test_apples_layout_is_refused_by_name() {
  perl -e 'print pack("V3x64", 0xbeefbabf, 1, 64)' >gmon.out
  refused "gmon.out is a profile in Apple's own layout" check gmon.out
}

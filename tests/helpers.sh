# shellcheck shell=bash disable=SC2034,SC2154,SC2016,SC2119,SC2120
# What the scenarios share. run-scenario sets $tests and $doctor.

# shellcheck source=tools/lib/common.sh
. "$tests/../tools/lib/common.sh"
src=$root/fixtures/programs
work=("$src/kernels.f90" "$src/main.f90")
win=x86_64-w64-mingw32
mpirun=(mpirun -n 2 --oversubscribe --mca btl "self,vader" --mca oob_tcp_if_include lo)
unset FC CC GMON_OUT_PREFIX NO_COLOR
new_tools=$cache/test-tools/bin
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# A missing toolchain is a visible skip for users, and a failure in CI.
cannot_test() {
  echo "$1"
  if [ -n "${CI:-}" ]; then exit 1; else exit 77; fi
}
needs() {
  local tool
  for tool in "$@"; do command -v "$tool" >/dev/null || cannot_test "$tool is not installed"; done
}
needs_own_mounts() { unshare --map-root-user --mount true || cannot_test "this system allows no private mounts"; }
needs jq gcc gfortran gprof
# shellcheck source=tests/follow_fixes.sh
. "$tests/follow_fixes.sh"

# Making faults

# Output goes to a file, since Wine's server would hold a pipe open.
winrun() { wine "$@" >wine.log 2>&1 || { local status=$?; cat wine.log >&2; return $status; }; }
# Builds aslr_run.exe, which moves a program under Wine as Windows would.
aslr_launcher() { $win-gcc -O1 "$src/aslr_run.c" -Wl,--image-base=0x150000000 -o aslr_run.exe; }
# program FILE LINE...
program() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' '#!/bin/bash' "${@:2}" >"$1"
  chmod +x "$1"
}
# only_tools FOLDER TOOL...: a folder to serve as the whole of PATH.
only_tools() {
  mkdir -p "$1"
  local tool
  for tool in "${@:2}"; do ln -s "$(command -v "$tool")" "$1"; done
}
# doctor_for_others FOLDER: copies it and, to FOLDER/lib, its libraries, which may lie in a home that others cannot enter.
doctor_for_others() {
  mkdir -p "$1/lib"
  cp "$doctor" "$1/fprofdoctor"
  ldd "$doctor" | awk '$3 ~ /^\// && $3 !~ /^\/(usr\/)?lib/ { print $3 }' | xargs -r cp -t "$1/lib"
}
# Makes ./oldcc, a GCC that links with glibc 2.17: that of the environment which builds the doctor.
old_glibc() {
  can_use_conda || cannot_test "glibc 2.17 comes from conda-forge"
  old_root=$(conda_environment "$root/environment.yml")/x86_64-conda-linux-gnu/sysroot
  program oldcc "exec gcc --sysroot='$old_root' -B'$old_root/usr/lib64' -L'$old_root/usr/lib64' -L'$old_root/lib64' \
    -Wl,--dynamic-linker='$old_root/lib64/ld-linux-x86-64.so.2',--disable-new-dtags,-rpath,'$old_root/lib64' \"\$@\""
}
# poke FILE OFFSET BYTES
poke() { printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
# peek FILE OFFSET SIZE: a little-endian number.
peek() { od -An -tu"$3" -j"$2" -N"$3" "$1" | tr -d ' '; }

# Stock gprof. The cap matters: it asks for 17 GB on a zero-filled file.

rows() { (ulimit -v 2000000; "${GPROF:-gprof}" -b -p "$@" 2>/dev/null || true) | awk '$1 ~ /^[0-9]+\.[0-9]+$/'; }
hottest() { rows "$@" | awk 'NR == 1 { print $NF }'; }
calls() { rows "${@:2}" | awk -v name="$1" '$NF == name && NF == 7 { print $4 }'; }

# Assertions. Each is a statement of its own: bash goes on past a failure on the left of `&&`, so tools/lint refuses that.

not() { if "$@"; then return 1; fi; }
equal() { [ "$1" = "$2" ] || { echo "expected '$2', got '$1'" >&2; return 1; }; }
wait_for() {
  for _ in $(seq 600); do
    if "$@"; then return; fi
    sleep 0.1
  done
  return 1
}
# prints PATTERN COMMAND...
prints() {
  local output
  output=$("${@:2}" 2>&1 || true)
  grep -qE -- "$1" <<<"$output" || { echo "no '$1' in: $output" >&2; return 1; }
}
# exits STATUS ARGUMENT...: runs the doctor, with its output in out.txt and err.txt.
exits() {
  local actual=0
  "$doctor" "${@:2}" >out.txt 2>err.txt || actual=$?
  equal "$actual" "$1" || { cat out.txt err.txt; return 1; }
}
# refused PATTERN ARGUMENT...
refused() {
  exits 2 "${@:2}"
  prints "$1" cat err.txt
  not test -s out.txt
}

check() {
  status=0
  "$doctor" check --format json "$@" >report.json || status=$?
  follow_verified_fixes
}
report() { jq -e "$@" report.json >/dev/null; }
finding() { report --arg id "$1" "any(.findings[]; .id == \$id and ($2))"; }

# causes ID...: exactly these warnings and errors stand as causes, each with evidence and a fix. A busy machine may
# add few-samples.
causes() {
  local serious='[.findings[] | select(.severity != "note" and .caused_by == null)]'
  equal "$(jq -r "$serious"' | map(.id) - ["few-samples"] | sort | join(" ")' report.json)" \
    "$(printf '%s\n' "$@" | LC_ALL=C sort | xargs)"
  report "$serious"' | all((.evidence | length > 0) and (.fixes | length > 0))'
  equal "$status" "$(jq "$serious"' | [length, 1] | min' report.json)"
}
healthy() {
  causes
  report '.verdict == "healthy" or ([.findings[].id] | index("few-samples"))'
}
# symptom ID CAUSE
symptom() { finding "$1" ".caused_by == \"$2\""; }
note() { finding "$1" '.severity == "note"'; }
# fires ID: at any severity, as a cause or a symptom.
fires() { finding "$1" true; }
# quiet ID...: these checks ran, and passed.
quiet() {
  local id
  for id in "$@"; do equal "$id $(jq -r --arg id "$id" '.checks[] | select(.id == $id) | .status' report.json)" "$id passed"; done
}
mentions() { finding "$1" "[.summary, .evidence[], (.fixes[] | .summary, .snippet)] | join(\" \") | test(\"$2\")"; }
# verified ID WHERE [PATTERN]
verified() { finding "$1" "any(.fixes[]; .verified == \"$2\" and (tostring | test(\"${3:-}\")))"; }
snippet() { jq -r --arg id "$1" '.findings[] | select(.id == $id) | .fixes[0].snippet' report.json; }
# profile JQ_TEST ARGUMENT...
profile() {
  "$doctor" profile --format json "${@:2}" >profile.json
  jq -e "$1" profile.json >/dev/null || { cat profile.json; return 1; }
  jq -e '([.functions[].samples] | add // 0) == .samples' profile.json >/dev/null
}

# without CALL: prints the name of a program that runs its arguments with that system call refused.
without() {
  gcc -DREFUSED="SYS_$1" "$src/without_call.c" -o "without_$1"
  echo "$PWD/without_$1"
}
# headline FILE: a profile's first paragraph, which has more lines when a busy machine makes the program wait.
headline() { sed '/^$/q' "$1"; }
lacks_ptrace() { [[ ${SAMPLER:-} =~ no_ptrace|hardened ]]; }
# needs_perf_events [COMMAND...]: under that command. CI cannot install them, so it skips too.
needs_perf_events() {
  printf '%s\n' '#include <linux/perf_event.h>' '#include <sys/syscall.h>' '#include <unistd.h>' \
    'struct perf_event_attr clock_event = {PERF_TYPE_SOFTWARE, sizeof clock_event, .exclude_kernel = 1};' \
    'int main(void) { return syscall(SYS_perf_event_open, &clock_event, 0, -1, -1, 0) < 0; }' | gcc -xc - -o has_perf_events
  "$@" ./has_perf_events || CI="" cannot_test "this system forbids perf events"
}

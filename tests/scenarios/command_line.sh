# shellcheck shell=bash disable=SC2154,SC2016

test_help_version_and_explain() {
  exits 0 --version
  prints '^fprofdoctor [0-9.]+ \(LIEF' cat out.txt
  exits 0 --help
  prints '^  fprofdoctor check app gmon.out  ' cat out.txt
  exits 0 check --help
  prints 'Exit status' cat out.txt
  exits 0 explain
  prints '^  aslr-enabled +Windows' cat out.txt
  exits 0 explain aslr-enabled
  prints disable-dynamicbase cat out.txt
  refused 'Similar: aslr-enabled' explain aslr
  refused 'no check named' check --ignore nonsense
  refused 'format' check --format yaml
  exits 2
}

test_bad_input() {
  refused 'absent: no such file' check absent
  mkdir empty
  refused 'empty holds no program' check empty
  head -c 3000 "$(command -v gprof)" | tail -c 1000 >noise
  refused 'noise is of no kind' check noise
  head -c 3000 "$(command -v gprof)" >short
  refused 'short is cut short' check short
  cp "$src/main.f90" empty
  refused 'given the sources and --run' check empty
  refused 'no program named nowhere' check --runner nowhere
  TMPDIR=$PWD/absent refused 'Set TMPDIR' check
}

# misbehaving LINE: a compiler that answers questions, and runs LINE when it is asked to compile.
misbehaving() {
  mkdir -p scratch
  program bad-fortran "case \$* in *-c*) $1 ;; *) exec gfortran \"\$@\" ;; esac"
}
nothing_left() {
  equal "$(ls scratch)" ''
  local id
  # A process that is not the doctor's own child may still be dying of its SIGKILL when the doctor has ended.
  for id in $(<ids); do wait_for not grep -qs '^State:.[^Z]' "/proc/$id/status"; done
}

test_compiler_that_hangs() {
  misbehaving "setsid sleep 300 & echo \$! \$\$ >$PWD/ids; touch \$TMPDIR/litter; wait"
  TMPDIR=$PWD/scratch check --compiler ./bad-fortran --timeout 2
  causes compiler-broken
  mentions compiler-broken 'had not finished'
  nothing_left
}

test_compiler_that_prompts() {
  misbehaving "echo \$\$ >$PWD/ids; echo 'Licence key?'; read -r key || read -r key </dev/tty"
  TMPDIR=$PWD/scratch check --compiler ./bad-fortran
  causes compiler-broken
  mentions compiler-broken 'Licence key'
  nothing_left
}

test_compiler_that_floods() {
  misbehaving "echo \$\$ >$PWD/ids; exec yes"
  TMPDIR=$PWD/scratch check --compiler ./bad-fortran
  causes compiler-broken
  mentions compiler-broken 'without end'
  nothing_left
}

test_interrupt() {
  misbehaving "sleep 300 & echo \$! \$\$ >$PWD/ids; kill -INT \$PPID; wait"
  TMPDIR=$PWD/scratch env --default-signal=INT "$doctor" check --compiler ./bad-fortran 2>err.txt &
  local status=0
  wait $! || status=$?
  equal $status 130
  prints interrupted cat err.txt
  nothing_left
}

test_colour_and_progress_only_on_a_terminal() {
  needs script
  gcc "$src/behave.c" -o app
  exits 1 check app
  not grep -q $'\e' out.txt
  not test -s err.txt
  on_terminal() { TERM=xterm script -qc "$doctor check app" /dev/null >shown.txt || true; }
  on_terminal
  grep -q $'\e\\[31merror' shown.txt
  grep -q 'reading app\.\.\.' shown.txt
  NO_COLOR=1 on_terminal
  not grep -q $'\e' shown.txt
}

test_forum_reports() {
  export HOME="$PWD/people/zq usér"
  mkdir -p "$HOME"
  local name=$'a`b```@all\e[2J\n$(touch x)'
  (cd "$HOME"; cp "${work[@]}" .; gfortran -g -pg -s kernels.f90 main.f90 -o "$name"; "./$name")
  local format
  for format in markdown plain; do
    exits 1 check "$HOME/$name" --format $format
    prints 'verdict: broken' head -1 out.txt
    not grep -q 'zq us' out.txt
    not grep -q $'\e' out.txt
    prints 'a space in it' cat out.txt
    prints 'non-ASCII' cat out.txt
    prints 'GNU gprof' cat out.txt
  done
  not env LC_ALL=C grep -qP '[^\x20-\x7e]|.{73}' out.txt
  exits 1 check "$HOME/$name" --format markdown --no-redact -o post.md
  grep -q 'zq usér' post.md
  # Outside fences and code spans, nothing is left that could mention a user.
  not grep -q @ <(awk '/^```/ { inside = !inside; next } !inside' post.md | sed 's/`[^`]*`//g')
}

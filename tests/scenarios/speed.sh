# shellcheck shell=bash disable=SC2154,SC2016
# Why a program is slow, from recordings of fixtures/programs/habits.f90.

# habits FLAG...: without inlining, so that each habit keeps its name.
habits() {
  reference=$(dirname "$(find /usr/lib* -path '*/blas/libblas.so.3' | head -1)")
  [ -e "$reference/libblas.so.3" ] || cannot_test "the reference BLAS is not installed"
  gfortran -g -O2 -fno-inline "$@" "$src/habits.f90" "$reference/libblas.so.3" -Wl,--enable-new-dtags,-rpath,"$reference" -o app
}
# habit NAME: judges its recording.
habit() {
  rm -f app.pprof
  "$doctor" record -o app.pprof -- ./app "$1" >/dev/null
  check app.pprof
}
at_text() { finding "$1" ".location.line == $(grep -m1 -nF "$2" "$src/habits.f90" | cut -d: -f1)"; }
no_reason() { report '[.findings[] | select(.family == "speed")] == []'; }
needs_steps() { [ "$(uname -m)" = x86_64 ] || cannot_test "single steps are taken on x86-64 alone"; }

test_stride_is_measured() {
  needs_steps
  habits
  habit across
  note strided-access
  healthy
  at_text strided-access 'a(row, column) ='
  mentions strided-access 'by 12,000 bytes'
  equal "$(snippet strided-access | tail -2 | xargs)" 'do column = 1, n do row = 1, n'
  rm app
  prints 'Why it is slow' head -20 <("$doctor" profile app.pprof)
  not grep 'do row' <("$doctor" check app.pprof --format markdown) <("$doctor" profile app.pprof --format markdown)
  not grep 'do row' <("$doctor" profile app.pprof --no-source)
}

test_sound_loops_get_no_reason() {
  needs_steps
  habits
  habit along
  no_reason
  quiet strided-access runtime-checks-on hot-code-unoptimized allocation-in-loop fresh-pages costly-arithmetic
  quiet reference-blas formatted-io mostly-blocked threads-share-cores
  habit components
  quiet strided-access
}

test_exponent_is_read_from_the_run() {
  needs_steps
  habits
  habit squares
  note costly-arithmetic
  mentions costly-arithmetic 'the exponent is 2,'
  at_text costly-arithmetic '**exponent'
  habit roots
  no_reason
  habit wide
  mentions costly-arithmetic quadruple
}

test_memory_habits() {
  habits
  habit temporaries
  note allocation-in-loop
  mentions allocation-in-loop -fstack-arrays
  habit pages
  note fresh-pages
  finding fresh-pages '.location.function == "habits::large_and_short_lived"'
  prints MALLOC_TRIM snippet fresh-pages
}

test_pages_that_are_touched_once_are_not_worth_keeping() {
  habits
  habit once
  prints 'large_and_touched_once' "$doctor" profile app.pprof
  not grep MALLOC_ <("$doctor" check app.pprof -v)
}

test_library_habits() {
  habits
  habit text
  note formatted-io
  at_text formatted-io 'write (text'
  quiet allocation-in-loop
  habit products
  note reference-blas
  at_text reference-blas dgemm
  mv app.pprof reference.pprof
  tuned=$(dirname "$(find /usr/lib* -path '*/openblas*/libblas.so.3' | head -1)")
  [ -e "$tuned/libblas.so.3" ] || cannot_test "OpenBLAS is not installed"
  LD_LIBRARY_PATH=$tuned OPENBLAS_NUM_THREADS=1 habit products
  no_reason
  profile 'any(.differences[]; .what == "library" and (.after | test("openblas")))' app.pprof --baseline reference.pprof
}

test_flags_of_the_costly_code() {
  habits -fcheck=bounds -O0
  habit along
  note runtime-checks-on
  note hot-code-unoptimized
  finding runtime-checks-on '.fixes[0].compile_flags.remove | index("-fcheck=bounds")'
  mv app.pprof checked.pprof
  habits
  habit along
  profile '[.differences[] | .what] == ["flags"] and (.differences[0].before | test("-fbounds-check"))' app.pprof --baseline checked.pprof
  profile '.lines[0].baseline_seconds > 0 and .functions[0].baseline_total_seconds > 0' app.pprof --baseline checked.pprof
}

test_waits_are_named() {
  habits
  habit sleeps
  note mostly-blocked
  mentions mostly-blocked 'for a timer'
  at_text mostly-blocked 'call sleep'
}

test_threads_that_idle_or_crowd() {
  habits -fopenmp
  export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
  habit serial
  note serial-section
  finding serial-section '.location.function == "habits::alone"'
  habit uneven
  note load-imbalance
  habit even
  quiet serial-section
  OMP_NUM_THREADS=6 taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$doctor" record -o crowd.pprof -- ./app even
  check crowd.pprof
  note threads-share-cores
  mentions threads-share-cores 'OMP_NUM_THREADS=1'
}

test_inlining_is_no_change() {
  printf '%s\n' 'double f(double x) { for (int i = 0; i < 300; i++) x = x * 0.999 + 1; return x; }' >f.c
  printf '%s\n' '#include <time.h>' 'double f(double); volatile double x;' \
    'int main(void) { while (clock() < 600000) for (int i = 0; i < 1000; i++) x = f(x); }' >main.c
  gcc -g -O2 f.c main.c -o apart
  gcc -g -O2 -flto f.c main.c -o merged
  for name in apart merged; do "$doctor" record -o "$name.pprof" -- "./$name"; done
  profile 'all(.functions[]; .name != "f")' merged.pprof
  unchanged='all(.functions[] | select(.users); .change == "same")'
  profile "$unchanged"' and .differences[0].after == "-O2 -flto"' merged.pprof --baseline apart.pprof
  profile "$unchanged" apart.pprof --baseline merged.pprof
  profile "$unchanged" merged.pprof --baseline apart.pprof --lines
}

test_single_steps_leave_the_program_as_it_was() {
  printf '%s\n' '#include <signal.h>' '#include <sys/time.h>' '#include <time.h>' 'volatile double x; void on(int s) {}' \
    'int main(int count, char** words) { sigset_t all; sigemptyset(&all); if (count > 1) sigaddset(&all, SIGTRAP);' \
    '  sigprocmask(SIG_BLOCK, &all, 0); signal(SIGALRM, on); if (count == 1) setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, 0);' \
    '  while (clock() < 700000) for (int i = 0; i < 1000000; i++) x += i;' \
    '  sigprocmask(SIG_BLOCK, 0, &all); return sigismember(&all, SIGTRAP) != (count > 1); }' >busy.c
  gcc -g -O1 busy.c -o busy
  exits 0 record -o one.pprof -- ./busy
  exits 0 record -o two.pprof -- ./busy with-traps-blocked
}

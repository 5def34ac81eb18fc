# shellcheck shell=bash disable=SC2154,SC2016,SC2034

behave() { gcc -g -pg "$src/behave.c" -o app; }
ledger_adds_up() { report '.time | (([.ledger[].seconds] | add) - .whole | fabs) < 0.001 and .whole >= .cpu - 0.001'; }


test_healthy_run_keeps_the_earlier_profile() {
  gfortran -g -pg "${work[@]}" -o app
  echo precious >gmon.out
  check app --run
  healthy
  quiet exit-skips-profile gmon-elsewhere gmon-unwritable gmon-overwritten arc-limit timer-disturbed run-too-short
  quiet time-off-cpu time-in-page-faults time-in-mpi time-in-libraries threads-distort profiling-overhead
  quiet runtime-library-mismatch callers-misweighted
  ledger_adds_up
  equal "$(calls __kernels_MOD_heavy app)" 60
  equal "$(cat gmon-earlier-1.out)" precious
}

test_nothing_runs_unasked_or_twice() {
  behave
  check app
  not test -e gmon.out
  program broken-gprof 'exit 1'
  check app --run --gprof ./broken-gprof -- shell 'echo ran >>count'
  causes gprof-unusable
  verified gprof-unusable data
  equal "$(cat count)" ran
}

test_program_gets_what_it_would_alone() {
  behave
  local probe='cat >input; env | grep -v -e ^_= -e ^GMON_OUT_PREFIX= | sort >variables; grep "^Sig[IB]" /proc/self/status >signals; cat <&5 >extra; echo said'
  echo five >five
  echo typed | ./app shell "$probe" 5<five
  mkdir alone
  mv input variables signals extra alone
  echo typed | "$doctor" check app --run --format json -- shell "$probe" 5<five >report.json 2>err.txt
  for file in input variables signals extra; do cmp $file alone/$file; done
  equal "$(cat err.txt)" $'said\nfinished'
  report .time
}

test_ledger_has_the_known_split() {
  behave
  check app --run -- half
  causes time-in-libraries
  ledger_adds_up
  report '.time | .error as $error | (.libraries[0] | .name == "libc.so.6" and (.seconds - 1 | fabs) <= 2.5 * $error)'
  # What gprof sees is the very samples of gmon.out, unless a busy machine has made them far too many.
  report '.time | .sampled - .ledger[0].seconds > .error or (.sampled - .ledger[0].seconds | fabs) < 0.001'
  # glibc does not export the variant of strlen that runs, and its neighbour's name must not be borrowed.
  report '.time.libraries[0].parts[0].name | test("no symbol|strlen")'
}

test_too_many_samples_take_no_time_from_libraries() {
  behave
  check app --run -- half-too-often
  ledger_adds_up
  report '.time | .sampled < 1.35 or (.libraries[0].seconds | . > 0.8 and . < 1.2)'
}

test_time_in_intrinsics() {
  gfortran -pg "$src/intrinsics.f90" -o app
  check app --run
  causes time-in-libraries
  mentions time-in-libraries 'INDEX.*static-libgfortran'
  exits 1 check app --run
  prints '#+\.* +[0-9.]+ s  libgfortran' cat out.txt
}

test_tracing_refused() {
  local without_ptrace
  without_ptrace=$(without ptrace)
  gfortran -pg "$src/intrinsics.f90" -o app
  status=0
  "$without_ptrace" "$(without perf_event_open)" "$doctor" check app --run --format json >report.json || status=$?
  causes time-in-libraries
  finding time-in-libraries '.confidence == "likely"'
  report '.time.not_seen | test("refuses ptrace")'
  ledger_adds_up
  behave
  for how in ignore:timer-disturbed chdir:gmon-elsewhere abort:exit-skips-profile sleep:time-off-cpu; do
    "$without_ptrace" "$doctor" check app --run --format json -- "${how%:*}" >report.json || status=$?
    causes "${how#*:}"
  done
}

test_perf_events_name_the_library_without_ptrace() {
  needs_perf_events
  gfortran -pg "$src/intrinsics.f90" -o app
  status=0
  "$(without ptrace)" "$doctor" check app --run --format json >report.json || status=$?
  causes time-in-libraries
  mentions time-in-libraries INDEX
  report '.time.not_seen == null'
  ledger_adds_up
}

test_a_moment_with_the_timer_blocked_is_no_cause_without_ptrace() {
  needs_perf_events
  printf '%s\n' '#include <signal.h>' '#include <string.h>' '#include <time.h>' '#include <unistd.h>' 'char room[1 << 20];' \
    'void work(clock_t end) { while (clock() < end) for (int i = 0; i < 100; i++) memset(room, i, sizeof room); }' \
    'int main(int count, char** words) { sigset_t all; sigfillset(&all); work(70000); sigprocmask(SIG_BLOCK, &all, 0);' \
    '  usleep(200000); if (count == 1) sigprocmask(SIG_UNBLOCK, &all, 0); work(1500000); }' >moment.c
  gcc -g -pg -fno-builtin moment.c -o app
  "$(without ptrace)" "$doctor" check app --run --format json >report.json || true
  not fires timer-disturbed
  "$(without ptrace)" "$doctor" check app --run --format json -- stays-blocked >report.json || true
  mentions timer-disturbed 'signal is blocked'
}

test_single_steps_keep_the_threads_core_busy() {
  [ "$(uname -m)" = x86_64 ] || cannot_test "single steps are taken on x86-64 alone"
  needs taskset
  needs_perf_events
  gcc -shared -fPIC "$src/cores_of_steps.c" -o cores_of_steps.so
  printf '%s\n' '#include <time.h>' '#include <unistd.h>' 'volatile double x;' \
    'int main(void) { sleep(1); while (clock() < 500000) for (int i = 0; i < 1000000; i++) x += i; }' >busy.c
  gcc -g -O1 busy.c -o busy
  LD_PRELOAD=$PWD/cores_of_steps.so exits 0 record -- taskset -c "$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')" ./busy
  equal "$(grep 'a step from' err.txt | sort -u)" 'a step from beside'
}

test_without_privileges() {
  local as_nobody=()
  [ "$(id -u)" != 0 ] || as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  gfortran -pg "$src/intrinsics.f90" -o app
  doctor_for_others .
  chmod -R a+rwX .
  status=0
  "${as_nobody[@]}" env LD_LIBRARY_PATH="$PWD/lib" ./fprofdoctor check app --run --format json >report.json || status=$?
  causes time-in-libraries
  mentions time-in-libraries INDEX
}

test_hooks_dominate() {
  gfortran -g -pg "$src/tiny.f90" -o app
  check app --run --ignore misattributed-time --ignore percent-sum
  causes profiling-overhead
  mentions profiling-overhead 'small::bump, [0-9]+,000,000 calls'
  check app --ignore misattributed-time --ignore percent-sum
  causes profiling-overhead
  finding profiling-overhead '.confidence == "likely"'
}

test_waiting_for_a_core_is_known_at_an_exec() {
  needs taskset
  behave
  local core hog
  core=$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')
  taskset -c "$core" timeout 20 sh -c 'while :; do :; done' &
  hog=$!
  check app --run --runner "taskset -c $core" -- exec
  kill "$hog"
  causes exit-skips-profile
  report 'any(.. | objects; .kind == "queued" and .seconds > 0.1)'
}

test_endings_that_skip_the_profile() {
  behave
  ./app
  cp gmon.out old
  for how in abort:SIGABRT _exit:_exit exec:exec; do
    check app --run -- "${how%:*}"
    causes exit-skips-profile
    mentions exit-skips-profile "${how#*:}"
    symptom gmon-missing exit-skips-profile
    cmp gmon.out old
  done
  equal "$(echo gmon*)" gmon.out
  check app --run --timeout 0.5 -- shell 'sleep 30'
  causes exit-skips-profile
  mentions exit-skips-profile timeout
}

test_pasted_lines_write_the_profile() {
  printf 'program p\n!HERE\ncall abort()\nend\n' >p.f90
  gfortran -pg p.f90 -o app
  check app --run
  snippet exit-skips-profile >lines
  sed -i '/!HERE/r lines' p.f90
  gfortran -pg p.f90 -o app
  not ./app
  test -s gmon.out
}

test_interrupt_reaches_the_program_and_yields_a_report() {
  behave
  env --default-signal=INT "$doctor" check app --run --format json -- half >report.json &
  wait_for pgrep -P $! -x app
  kill -INT $!
  status=0
  wait $! || status=$?
  causes exit-skips-profile
  mentions exit-skips-profile SIGINT
}

test_program_outlives_a_killed_doctor() {
  behave
  "$doctor" check app --run -- shell 'touch started' 2>err.txt &
  wait_for test -e started
  kill -KILL $!
  wait_for test -s gmon.out
  wait_for grep -q finished err.txt
}

test_where_the_profile_went() {
  behave
  check app --run -- chdir
  causes gmon-elsewhere
  mentions gmon-elsewhere results/gmon.out
  GMON_OUT_PREFIX='' check app --run
  causes gmon-elsewhere
  GMON_OUT_PREFIX=$PWD/gmon.out check app --run -- chdir
  healthy
  mkdir gmon.out
  check app --run
  causes gmon-unwritable
}

test_fork_and_wrapper_script() {
  behave
  program wrapper 'echo starting' '"$@"' 'echo done'
  check app --run --runner ./wrapper -- fork
  causes gmon-overwritten
  mentions gmon-overwritten GMON_OUT_PREFIX
  GMON_OUT_PREFIX=gmon.out check app --run -- fork
  causes timer-disturbed
  mentions timer-disturbed moncontrol
  check app --run -- shell 'sleep 2'
  healthy
}

test_no_samples_has_its_cause() {
  behave
  check app --run -- brief
  causes run-too-short
  symptom no-samples run-too-short
  check app --run -- sleep
  causes time-off-cpu
  for how in ignore:ignores block:blocked take:took off:off slow:rate default:killed; do
    check app --run -- "${how%:*}"
    causes timer-disturbed
    mentions timer-disturbed "${how#*:}"
  done
}

test_page_faults() {
  behave
  check app --run --ignore time-in-libraries -- faults
  fires time-in-page-faults
  mentions time-in-page-faults touch_fresh_memory
}

test_too_many_call_sites() {
  echo "void a(){} void b(){} long clock(); volatile double s; int main(){while(clock()<5e5)for(long i=0;i<1e6;i++)s=s*.5+1; $(printf 'a();b();%.0s' {1..200})}" >sites.c
  check sites.c --run --verify
  causes arc-limit
  verified arc-limit build static
}

test_threads() {
  gfortran -g -pg -fopenmp "$src/openmp.f90" -o app
  OMP_NUM_THREADS=2 check app --run
  note threads-distort
  mentions threads-distort '2 threads'
}

test_mpi() {
  needs mpif90 mpirun
  mpif90 -g -pg "$src/ranks.f90" -o app
  check app --run --runner "${mpirun[*]}" --ignore time-off-cpu --ignore time-in-mpi
  causes gmon-overwritten
  mentions gmon-overwritten 'rank [01]'
  check app gmon.out
  causes gmon-overwritten
  rm gmon.out
  GMON_OUT_PREFIX=$PWD/gmon.out check app --run --runner "${mpirun[*]}" --ignore time-off-cpu -- uneven
  fires time-in-mpi
  quiet gmon-overwritten
  mentions time-in-mpi 'rank 1: '
  profile '.functions[0].seconds_per_file | .least == 0 and .greatest > 0' app
}

test_sample_build_orders_modules_and_leaves_nothing() {
  cp "${work[@]}" "$src/mac_kernel.c" "$src/library_templates.cpp" .
  sed -i 's/int main/int not_main/' library_templates.cpp
  echo precious >gmon.out
  check main.f90 mac_kernel.c library_templates.cpp kernels.f90 --run
  healthy
  quiet build-failed
  equal "$(echo ./*)" './gmon.out ./kernels.f90 ./library_templates.cpp ./mac_kernel.c ./main.f90 ./report.json'
  equal "$(cat gmon.out)" precious
  check main.f90
  causes build-failed
  check main.f90 kernels.f90 --flags=-fomit-frame-pointer
  causes flag-conflict
  verified flag-conflict build
}

test_fixes_are_verified_on_the_users_sources() {
  check "$src/intrinsics.f90" --run --verify
  causes time-in-libraries
  verified time-in-libraries build 'are now _gfortran_string_index'
  refused 'or source files and --run' check "$src/intrinsics.f90" --verify
}

test_fix_that_breaks_the_program_is_reported_as_failed() {
  sed 's/^  if (total == 0)/!$omp parallel\n!$omp end parallel\n&/; s/total == 0/total \/= 0/' "$src/intrinsics.f90" >p.f90
  OMP_NUM_THREADS=1 check p.f90 --flags=-fopenmp --run --verify 2>err.txt
  finding time-in-libraries '[.fixes[].verified] == ["build", "untested", "failed"] and (.fixes[2].trial | test("SIGSEGV"))'
  prints '^fprofdoctor: running the program again to try a fix, in a copy of this folder, with: -fopenmp -static$' cat err.txt
}

test_library_that_is_not_found_or_too_old() {
  mkdir new old
  echo 'V2 { global: kernel; };' >new.map
  echo 'V1 { global: kernel; };' >old.map
  for age in new old; do gcc -shared -fPIC "$src/mac_kernel.c" -Wl,-soname,libk.so,--version-script=$age.map -o $age/libk.so; done
  gcc -pg "$src/mac_main.c" new/libk.so -o app
  check app
  causes runtime-library-mismatch
  mentions runtime-library-mismatch 'libk.so is not found'
  LD_LIBRARY_PATH=$PWD/old:$PWD/new check app --run
  causes runtime-library-mismatch
  mentions runtime-library-mismatch 'old/libk.so wins.*V2.*new/libk.so'
  (
    export LD_LIBRARY_PATH=$PWD/old:$PWD/new:/data/tr1al77
    exits 1 check app --format markdown
    not grep tr1al77 out.txt
    check app
    eval "$(snippet runtime-library-mismatch)"
    equal "$LD_LIBRARY_PATH" "$PWD/new:$PWD/old:$PWD/new:/data/tr1al77"
  )
  LD_LIBRARY_PATH=$PWD/new:$PWD/old check app
  healthy
}

test_a_program_without_its_permission_gets_a_command_that_works() {
  gcc -g -pg "$src/behave.c" -o 'my app'
  chmod -x 'my app'
  not "$doctor" profile 'my app' --run -- brief 2>err.txt
  sh -c "$(sed -n 's/.*To mark it: //p' err.txt)"
  test -x 'my app'
}

# shellcheck shell=bash disable=SC2154,SC2016
# `record`: before a command, on a running process, and in a job's folder.

errand() { gcc -g -pthread "$@" "$src/errand.c" -o app; }
# as_rank JOB RANK OF COMMAND...: with the variables that srun gives.
as_rank() { SLURM_JOB_ID=$1 SLURM_STEP_ID=0 SLURM_PROCID=$2 SLURM_STEP_NUM_TASKS=$3 "${@:4}"; }
is_traced() { not grep -q 'TracerPid:.0$' "/proc/$1/status"; }
has_computed() { [ "$(awk '{ print $14 }' "/proc/$1/stat")" -gt "$2" ]; }
toils='any(.functions[]; .name == "toil" and .users and .total_seconds > 0.6 * $all)'

test_the_command_behaves_as_it_does_alone() {
  errand
  exits 9 record -- ./app 0.2 9 <<<'four'
  equal "$(cat out.txt)" '5 file'
  equal "$(cat err.txt)" 'fprofdoctor: to see the recording: fprofdoctor profile app.pprof'
  rm app
  profile ".seconds as \$all | $toils and .lines[0].text != null" app.pprof
  "$doctor" record -q -o env.pprof env -0 | sort -z | grep -zv '^_=' >recorded
  env -0 | sort -z | grep -zv '^_=' | cmp - recorded
  "$doctor" record -q -o files.pprof -- readlink /proc/self/fd/2 /proc/self/fd/7 2>errors 7>seven >files
  equal "$(xargs -n1 basename <files | xargs)" 'errors seven'
  equal "$(perl -e 'system(@ARGV); print $? & 127' "$doctor" record -q -o died.pprof -- sh -c 'kill -SEGV $$')" 11
  exits 127 record -- no-such-program
  prints 'no program named no-such-program' cat err.txt
  not test -e no-such-program.pprof
  echo 'sh -c "exit $1"' >no-first-line.sh
  exits 126 record -- ./no-first-line.sh
  chmod +x no-first-line.sh
  exits 8 record -- ./no-first-line.sh 8
  test -s no-first-line.sh.pprof
}

test_an_unusable_place_is_refused_but_not_in_a_batch_job() {
  errand
  echo results >data.txt
  refused 'data.txt' record -o data.txt/run.pprof -- ./app 0
  refused 'data.txt is in the way' record -o data.txt -- ./app 0
  refused 'needs either a command or --pid' record
  SLURM_JOB_ID=5 exits 4 record -o data.txt/run -- ./app 0 4
  prints 'not recorded.*data.txt' cat err.txt
  equal "$(cat out.txt data.txt | xargs)" '0 file results'
  exits 3 record -o gone -- sh -c 'rm -r gone; exit 3'
  prints 'not saved' cat err.txt
}

test_a_sanitized_program_keeps_its_leak_checker() {
  errand -fsanitize=address
  if lacks_ptrace; then export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0; fi
  "$(without perf_event_open)" "$doctor" record -o run -- ./app 0 2>err.txt
  prints 'not recorded, since .*leak checker' cat err.txt
  equal "$(find run -type f)" ''
  prints 'cannot be recorded, since .*leak checker' "$(without perf_event_open)" "$doctor" profile app --run -- 0
  [ "${SAMPLER:-}" != tracer ] || return 0
  needs_perf_events
  profile '.functions[0].name == "toil"' app --run -- 0.3
}

test_a_warning_saves_the_run_before_the_kill() {
  errand -DSLOW_TO_END
  local recorder program
  "$doctor" record -- ./app 60 2>err.txt &
  recorder=$!
  wait_for pgrep -P $recorder app
  program=$(pgrep -P $recorder app)
  wait_for has_computed "$program" 40
  kill -TERM $recorder "$program"
  wait_for test -s app.pprof
  kill -KILL $recorder "$program"
  profile '.wall_seconds < 5 and .seconds > 0.3 and .findings[0].id == "recording-incomplete"' app.pprof
}

test_jobs_and_programs_in_one_folder_stay_apart() {
  errand
  cp app other
  local rank
  for rank in 0 1 2; do as_rank 70 $rank 3 "$doctor" record -o run -- ./app 0.2 2>>err.txt >/dev/null; done
  equal "$(wc -l <err.txt)" 1
  as_rank 71 0 2 "$doctor" record -o run -- ./app 0.05
  as_rank 71 1 2 "$doctor" record -o run -- ./other 0.05
  # A copy has new dates, in any order.
  touch -d tomorrow run/app-70.0{,/*}
  profile '[.parts[] | [.rank, .program]] | unique == [[0, "app"], [1, "other"]]' run
  prints 'toil \[other\]' "$doctor" profile run
  profile '.missing_ranks == [] and any(.remarks[]; test("newest of 2 runs.*profile run/app-70.0"))' run
  profile '([.parts[].rank] | unique) == [0, 1, 2] and .seconds > 1.1' run/app-70.0
  profile '.missing_ranks == [] and any(.remarks[]; test("other ranks are in other-71.0"))' run/app-71.0
  as_rank 70 0 3 "$doctor" record -o run -- ./app 0.05
  profile '.missing_ranks == [1, 2] and .seconds < 0.3' run
  for rank in 1 2; do SLURM_ARRAY_JOB_ID=80 SLURM_ARRAY_TASK_ID=$rank "$doctor" record -- ./app 0.05; done
  SLURM_JOB_ID=81 "$doctor" record -- ./app 0.05
  equal "$(echo app.run/*/*)" "$(echo app.run/app-{80_1,80_2,81}/no-rank.pprof)"
  prints 'no program named absent' as_rank 82 1 2 "$doctor" record -- absent
}

test_missing_and_cut_files_are_named() {
  errand
  local rank
  for rank in 0 1 2 3; do as_rank 9 $rank 5 "$doctor" record -o run -- ./app 0.05; done
  truncate -s 100 run/app-9.0/rank-0.pprof
  truncate -s 0 run/app-9.0/rank-2.pprof
  profile '.missing_ranks == [0, 2, 4] and ([.parts[].rank] | unique) == [1, 3]' run
  check run
  causes recording-incomplete
  mentions recording-incomplete 'rank-0.pprof cannot be read: it is cut short.*rank-2.pprof is empty'
  "$doctor" profile run --format pprof -o whole.pprof
  profile '.missing_ranks == [0, 2, 4]' whole.pprof
  profile '.missing_ranks == [] and all(.findings[].evidence[]; test("rank") | not)' run/app-9.0/rank-1.pprof
  rm run/app-9.0/rank-[13].pprof
  refused 'rank-0.pprof cannot be read' profile run
}

test_a_running_process_goes_on() {
  errand
  local program status=0
  ./app 2 6 >result &
  program=$!
  wait_for has_computed $program 100
  exits 0 record --pid $program --seconds 0.6
  not is_traced $program
  profile ".seconds as \$all | $toils and (.parts | length) == 2 and .seconds < 2.1 * .wall_seconds" app.pprof
  profile 'all(.functions[]; .name != "not seen" or .seconds < 0.3)' app.pprof
  if ! lacks_ptrace; then
    "$doctor" record --pid $program --seconds 60 -o killed.pprof &
    wait_for is_traced $program
    kill -TSTP $!
    prints "process $program cannot be watched.*already watches it" \
      "$(without perf_event_open)" "$doctor" record --pid $program --seconds 1 -o second
    not grep -q '^State:.T' /proc/$!/status
    kill -KILL $!
  fi
  wait $program || status=$?
  equal "$status $(cat result)" '6 0 file'
  refused "no running process $program" record --pid $program --seconds 1
}

test_a_forbidden_process_gets_the_command_to_type() {
  local confined=("$(without ptrace)" "$(without perf_event_open)" "$doctor")
  sleep 30 &
  prints 'refuses ptrace and perf events' "${confined[@]}" record --pid $! --seconds 1
  prints 'fprofdoctor record -- COMMAND' "${confined[@]}" record --pid $! --seconds 1
  kill $!
}

test_python_is_one_row_and_its_fortran_has_lines() {
  needs /usr/bin/python3 f2py3
  local loop='import time
while time.process_time() < 0.9: [str(n) for n in range(999)]'
  gfortran -g -O1 -shared -fPIC "$src/for_python.f90" -o libsettle.so
  printf '%s\n' 'import ctypes' "$loop" 'ctypes.CDLL("./libsettle.so").settle_(ctypes.byref(ctypes.c_double()))' >by_ctypes.py
  /usr/bin/python3 -m numpy.f2py -c --f90flags=-g -m model "$src/for_python.f90" >f2py.log 2>&1
  printf '%s\n' 'import model' "$loop" 'model.settle()' >by_f2py.py
  for script in by_ctypes.py by_f2py.py; do
    OPENBLAS_NUM_THREADS=1 "$doctor" record -o python.pprof -- /usr/bin/python3 $script
    profile '.lines[0] | (.file | endswith("for_python.f90")) and .line == 9 and .samples > 40' python.pprof
    profile '.library_routines[0] | .name == "the Python interpreter" and .seconds > 0.5' python.pprof
    profile 'all(.functions[]; .name | test("^_?PyEval") | not) and all(.remarks[]; test("-g") | not)' python.pprof
  done
  profile '.functions[] | select(.name == "the Python interpreter") | .users == false' /usr/bin/python3 --run -- by_ctypes.py
}

# shellcheck shell=bash disable=SC2154,SC2016
# No build, and no further run, changes a file of the user's: as an ordinary user, under each guard in turn.
# shellcheck source=tests/projects.sh
. "$tests/projects.sh"
needs make

# under GUARD: from here on the doctor has no better guard, runs as an ordinary user, and owns this folder.
under() {
  local start=()
  [ "$1" != mounts ] || needs_own_mounts
  [ "$1" != landlock ] || needs_landlock
  mkdir -p home
  doctor_for_others .doctor
  gcc "$src/without_guards.c" -o .doctor/without_guards
  if [ "$(id -u)" = 0 ]; then
    start=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    chown -hR 65534:65534 .
  fi
  [ "$1" = mounts ] || start+=("$PWD/.doctor/without_guards" "$1")
  program .doctor/start "export HOME='$PWD/home' LD_LIBRARY_PATH='$PWD/.doctor/lib'" \
    "exec ${start[*]} '$PWD/.doctor/fprofdoctor' \"\$@\""
  doctor=$PWD/.doctor/start
}

needs_landlock() {
  put landlock.c '#include <unistd.h>' 'int main(void) { return syscall(444, 0, 0, 1) < 1; }'
  gcc landlock.c -o landlock
  ./landlock || cannot_test "this kernel has no Landlock"
}

objects_behind_a_link() {
  answering model/main.c 42
  put model/Makefile 'app: obj/main.o' '>$(CC) $< -o app; rm -f obj/*.dat' 'obj/main.o: main.c' '>$(CC) -O2 -c main.c -o $@'
  mkdir -p scratch/obj
  ln -s "$PWD/scratch/obj" model/obj
  make -C model
  echo precious >scratch/obj/week1.dat
  under "$1"
  local before
  before=$(fingerprint scratch)$(fingerprint model)
  builds_answer 42 model
  records_answer 42 model
  exits 1 check model --verify --format json
  mv out.txt report.json
  verified pg-missing build
  equal "$(fingerprint scratch)$(fingerprint model)" "$before"
}
test_a_link_to_scratch_with_own_mounts() { objects_behind_a_link mounts; }
test_a_link_to_scratch_with_landlock() { objects_behind_a_link landlock; }
test_a_link_to_scratch_with_no_guard() { objects_behind_a_link none; }

program_at_a_whole_path() {
  answering model/main.c 42
  mkdir production
  put model/Makefile "BIN = $PWD/production" '$(BIN)/app: main.c' '>$(CC) -O2 main.c -o $@'
  make -C model
  answering model/main.c 43
  under "$1"
  local before
  before=$(fingerprint production)
  if [ "$1" = mounts ]; then
    records_answer 43 model
    prints 'meant to write .*production/app' cat err.txt
  else
    refused "production/app.*None of your files has changed" profile model --build --run
    refused "production/app" build model -o out
  fi
  equal "$(fingerprint production)" "$before"
}
test_a_whole_path_with_own_mounts() { program_at_a_whole_path mounts; }
test_a_whole_path_with_landlock() { program_at_a_whole_path landlock; }
test_a_whole_path_with_no_guard() { program_at_a_whole_path none; }

# No reading of the build files could find this one.
path_that_a_program_works_out() {
  answering model/main.c 42
  put model/tidy.c '#include <stdio.h>' "int main(void) { return remove(\"$PWD/\" \"results/\" \"week1.dat\") && 0; }"
  put model/Makefile 'app: main.c' '>$(CC) tidy.c -o tidy; ./tidy; rm tidy' '>$(CC) -O2 main.c -o app'
  put results/week1.dat precious
  under "$1"
  records_answer 42 model
  equal "$(cat results/week1.dat)" precious
}
test_a_hidden_deletion_with_own_mounts() { path_that_a_program_works_out mounts; }
test_a_hidden_deletion_with_landlock() { path_that_a_program_works_out landlock; }

test_variables_and_scripts_with_no_guard() {
  answering model/main.c 42
  put model/Makefile '$(MODEL_ROOT)/app: main.c' '>$(CC) -O2 $< -o $@; sh finish.sh'
  put model/finish.sh 'true'
  put home/bin/app precious
  under none
  local before
  before=$(fingerprint model)
  export MODEL_ROOT=$PWD/model
  records_answer 42 model
  equal "$(fingerprint model)" "$before"
  put model/finish.sh 'cp app $HOME/bin'
  refused 'finish.sh would change .*home/bin' profile model --build --run
  equal "$(cat home/bin/app)" precious
}

further_runs() {
  answering model.c 'step()' 'static int step(void) {' '  int steps; if (scanf("%d", &steps) != 1) exit(7);' \
    '  rename("result.txt", "result.old"); FILE *log = fopen("result.txt", "a"); fputs("new\n", log); fclose(log);' \
    '  return steps; }'
  sed -i 's/__attribute__((noinline)) void/static void/' model.c
  put result.txt precious
  under "$1"
  "$doctor" check model.c --flags=-O2 --run --verify --format json -o report.json < <(echo 42) >out.txt 2>err.txt || [ $? = 1 ]
  prints 'running the program again' cat err.txt
  report '[.findings[].fixes[].verified] | all(. != "failed") and any(. == "build")'
  equal "$(cat result.old result.txt out.txt | xargs)" 'precious new answer 42'
}
test_further_runs_with_own_mounts() { further_runs mounts; }
test_further_runs_with_landlock() { further_runs landlock; }
test_further_runs_with_no_guard() { further_runs none; }

further_runs_that_write_elsewhere() {
  answering run/model.c 'note(argv[1])' \
    'static int note(char *name) { FILE *log = fopen(name, "a"); if (!log) exit(7); fputs("ran\n", log); return fclose(log); }'
  sed -i 's/__attribute__((noinline)) void/static void/' run/model.c
  mkdir logs
  under "$1"
  local log=$PWD/logs/runs.txt
  (cd run; "$doctor" check model.c --flags=-O2 --run --verify --format json -o ../report.json -- "$log" || [ $? = 1 ])
  equal "$(cat "$log")" ran
  report '[.findings[].fixes[].verified] | length > 0 and all(. != "failed")'
}
test_a_log_elsewhere_with_own_mounts() { further_runs_that_write_elsewhere mounts; }
test_a_log_elsewhere_with_landlock() { further_runs_that_write_elsewhere landlock; }
test_a_log_elsewhere_with_no_guard() { further_runs_that_write_elsewhere none; }

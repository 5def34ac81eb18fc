# shellcheck shell=bash disable=SC2154,SC2016
# profile --verify. fixtures/programs/tunable.c counts its own CPU time, so its gains hold on a busy machine too.

tunable() {
  mkdir model
  cp "$src/tunable.c" model
  printf 'CFLAGS = %s\napp: tunable.c\n\tgcc $(CFLAGS) $< -o $@ %s\n' "${1:-}" "${2:-}" >model/Makefile
}
# The JSON of a profile has findings as a report has.
cures() { "$doctor" profile model --build --run --verify --format json "$@" >report.json 2>err.txt; }

test_gain_is_measured_on_copies() {
  tunable
  echo 'an earlier run' >results.txt
  cures -- reads-its-input < <(echo 4)
  verified hot-code-unoptimized build -O2
  finding hot-code-unoptimized '.fixes[0].gain | .same_output and (.after_seconds / .before_seconds - 0.25 | fabs) < 0.1'
  report '[.findings[].id] - ["few-samples"] == ["hot-code-unoptimized"] and .combined_fix.summary == "-O2"'
  report 'any(.trials[]; .summary == "-O3 -march=native" and .verified == "failed")'
  prints 'trying [0-9] cures on copies, which should take' cat err.txt
  equal "$(xargs <results.txt)" 'an earlier run energy 5.500000'
  equal "$(echo model/*)" 'model/Makefile model/tunable.c'
  jq -r .combined_fix.snippet report.json >>model/Makefile
  make -C model
  prints 'ran for 0.1 ' model/app
}

test_changed_numbers_are_told() {
  tunable -DDRIFTS
  cures
  finding hot-code-unoptimized '.fixes[0] | (.gain.same_output | not) and (.trial | test("results.txt, 1.500000 became 1.750000"))'
  report '.combined_fix == null'
}

test_cure_that_breaks_is_not_advised() {
  for fault in CRASHES SPOILS; do
    rm -rf model results.txt
    tunable "-D$fault"
    cures
    report '.combined_fix == null and all(.findings[].fixes[]; .verified != "build")'
    report '.trials[0].trial | test("SIGABRT|became nan")'
  done
}

test_flag_that_the_makefile_overrides() {
  tunable '' -O0
  cures
  verified hot-code-unoptimized build 'end each compile and link command with: -O2'
}

test_flags_for_vectors_and_across_files() {
  mkdir model
  printf '%s\n' '#include <time.h>' 'int is_apart(void);' 'volatile int x;' 'void spin(double);' \
    'int main(void) { const int apart = is_apart(); spin(__builtin_constant_p(apart) ? 0.5 : 1); }' >model/main.c
  printf '%s\n' '#include <time.h>' 'extern volatile int x;' 'int is_apart(void) { return 1; }' '#ifdef __FAST_MATH__' '#define LENGTH 150000' \
    '#else' '#define LENGTH 300000' '#endif' \
    'void spin(double share) { while (clock() < share * LENGTH) for (int i = 0; i < 50000; i++) x += i; }' >model/spin.c
  sed -i 's/^int main/void work(void) __attribute__((flatten));\nvoid work/; $a int main(void) { work(); }' model/main.c
  printf 'CFLAGS = -O2\napp: main.c spin.c\n\tgcc $(CFLAGS) $^ -o $@\n' >model/Makefile
  cures
  note calls-not-inlined
  note vectors-unused
  report '.combined_fix | .summary == "-flto -Ofast -march=native" and .gain.after_seconds < 0.4 * .gain.before_seconds'
  check app.pprof
  report 'all(.checks[] | select(.id | IN("calls-not-inlined", "vectors-unused")); .status == "skipped")'
}

test_interruption_keeps_what_is_known() {
  tunable
  set -m
  "$doctor" profile model --build --run --verify >out.txt 2>err.txt &
  wait_for grep -q 'shorter' err.txt
  kill -INT $!
  wait $! || equal $? 130
  prints 'With -O2, the run is [0-9]+% shorter' cat out.txt
  prints interrupted cat out.txt
}

test_no_trial_without_a_project_or_a_sound_run() {
  tunable
  refused 'needs a project' profile app --run --verify
  refused 'count-calls' profile model --build --run --verify --count-calls
  exits 1 profile model --build --run --verify -- lacks-its-input
  prints 'No cure was tried, since the run failed' cat out.txt
}

test_no_result_is_claimed_without_a_trial() {
  mkdir model
  printf '%s\n' '#include <unistd.h>' 'int main(void) { return usleep(400000); }' >model/rest.c
  printf 'app: rest.c\n\tgcc -O2 $< -o $@\n' >model/Makefile
  exits 0 profile model --build --run --verify
  not grep trying err.txt
  prints 'No cure was tried, since no flag or variable' cat out.txt
}

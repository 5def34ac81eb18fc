# shellcheck shell=bash disable=SC2154,SC2016
# Watching neither changes the program nor blames it wrongly.

steering() { gcc -g -pg -pthread "$@" "$src/steering.c" -o app; }

test_a_wait_is_not_interrupted() {
  steering
  check app --run -- events 2>err.txt
  not grep epoll_wait err.txt
  report '.time.sampled > 0'
}

test_program_sets_its_own_prefix() {
  steering
  check app --run -- prefix
  causes gmon-elsewhere
  mentions gmon-elsewhere "$(echo solver-profile.*)"
}

test_ticks_merge_in_long_system_calls() {
  steering -static
  check app --run -- kernel
  fires ticks-lost
  quiet timer-disturbed
  profile '.seconds > 1.1' app.pprof
}

test_profiling_is_paused_on_purpose() {
  steering -DPAUSES
  check app --run -- phase
  note profiling-paused
  quiet timer-disturbed
  profile '.seconds > 0.8' app.pprof
  steering -DPAUSES -static
  check app --run
  causes profiling-paused
}

test_full_disk_is_not_blamed_on_the_timer() {
  steering
  check app --run -- no-room
  causes gmon-corrupt
}

test_starting_threads_is_not_blocking_the_timer() {
  steering
  check app --run -- threads 2000
  not fires timer-disturbed
}

test_every_process_is_counted() {
  steering
  check app --run -- writers 99
  mentions gmon-overwritten '^100 processes'
  check app --run -- forks 4200
  report '.time | .sampled > 0 and .ticks > 0 and .cpu > 0.5 * .sampled'
}

test_hooks_of_a_shared_library() {
  echo 'volatile double s; void tiny(void) { s += 1; } void spin(long n) { while (n--) tiny(); }' >spin.c
  echo 'void spin(long); void driver(void) { spin(40000000); } int main(void) { driver(); return 0; }' >main.c
  gcc -g -pg -fPIC -shared spin.c -o libspin.so
  gcc -g -pg main.c -L. -lspin -Wl,-rpath,"$PWD" -o app
  check app --run
  mentions profiling-overhead 'tiny in libspin.so'
  not mentions profiling-overhead driver
  not fires run-too-short
}

test_very_many_short_threads() {
  printf '%s\n' '#include <pthread.h>' 'volatile long sum; void* work(void* none) { for (int i = 0; i < 300000; i++) sum++; return none; }' \
    'int main(void) { pthread_t t; for (int i = 0; i < 1500 || clock() < 500000; i++) { pthread_create(&t, 0, work, 0); pthread_join(t, 0); } }' >many.c
  gcc -g -pg -pthread many.c -o app
  check app --run
  quiet gmon-missing exit-skips-profile timer-disturbed
  profile '[.functions[] | select(.name == "work" or .name == "not seen") | .seconds] as $right
    | ($right | add) > 0.4 * .seconds' app.pprof
}

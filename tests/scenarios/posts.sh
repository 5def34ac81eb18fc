# shellcheck shell=bash disable=SC2154,SC2016

# answers FILE: each of its posts gets the causes that its first line names, in that order.
answers() {
  local post expected
  awk '/^@@ / { file = $2 "=" $3; next } { print >(file ".txt") }' "$root/fixtures/posts/$1.txt"
  for post in *=*.txt; do
    echo "$post"
    expected=${post#*=}
    expected=${expected%.txt}
    check "$post"
    report 'all(.findings[]; .confidence != "proven")'
    case $expected in
      none) healthy ;;
      unknown) causes; report '.verdict == "unknown" and (.next | length | . == 1 or . == 2)' ;;
      *)
        equal "$(jq -r '[.findings[] | select(.severity != "note" and .caused_by == null) | .id] | join("+")' report.json)" "$expected"
        report '.findings[0] | (.evidence | length > 0) and (.fixes | length > 0)'
        ;;
    esac
    grep -qi 'fortran\|fflags\|ifx\|MAIN__' "$post" || not grep -q 'gfortran\|intrinsic' report.json
    "$doctor" check "$post" --format markdown >reply.md || equal $? "$status"
    test "$(wc -l <reply.md)" -le 60
  done
}

test_causes_in_prose() { answers prose; }
test_contrary_evidence() { answers contrary; }
test_several_voices() { answers threads; }
test_messages_as_they_come() { answers messages; }

test_question_is_what_the_post_leaves_open() {
  asks() {
    check - <<<"$1"
    report --arg words "$2" '.verdict == "unknown" and (.next[0] | .question // .command | test($words))'
  }
  asks 'I compile with -pg and get no gmon.out.' 'command that links'
  asks 'I compile and link with -pg and get no gmon.out.' 'How does the program end'
  asks 'All of the times in my gprof output are zero.' 'How long'
  asks "gprof's output is empty." 'Which system'
}

test_evidence_quotes_its_line() {
  printf '%s\n' 'Hello,' '' 'there is no gmon.out. I end it with Ctrl-C.' >post.txt
  check post.txt
  finding exit-skips-profile '.evidence[0] == "post.txt:3: \"I end it with Ctrl-C.\""'
  exits 1 check post.txt --format markdown
  prints '^Thanks for the report' cat out.txt
  cp out.txt reply.md
  exits 1 check report.json --format markdown
  cmp out.txt reply.md
}

test_other_trouble_is_refused() {
  printf '%s\n' 'Why does this fail?' 'gcc a.c -lmesh -o a' 'ld: cannot find -lmesh' >post.txt
  refused 'nothing to go on' check post.txt
}

test_second_profiler_and_kernel_module() {
  echo 'void ProfilerStart(void) {}' >profiler.c
  gcc -shared -fPIC profiler.c -Wl,-soname,libprofiler.so.0 -o libprofiler.so.0
  gcc -g -pg "$src/behave.c" -o app
  check app
  quiet pg-left-on kernel-module-hook
  gcc -g -pg "$src/behave.c" -Wl,--no-as-needed,-rpath,"$PWD" libprofiler.so.0 -o app
  check app
  causes pg-left-on
  echo '__attribute__((section(".modinfo"))) char licence[] = "license=GPL"; int start(void) { return 0; }' >module.c
  gcc -pg -c module.c -o module.ko
  check module.ko
  note kernel-module-hook
  report '.verdict != "healthy"'
}

test_advice_is_in_the_language_of_the_program() {
  printf '%s\n' '#include <math.h>' 'int main(int count, char** words) { return (int)pow(count, count + 0.5); }' >power.c
  gcc -g -pg power.c -o app -lm
  check app
  mentions time-in-libraries 'It calls pow'
  not grep -q '[*][*]\|gfortran' report.json
}

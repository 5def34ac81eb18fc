# shellcheck shell=bash disable=SC2154,SC2016
# Each format is read by the real reader.

pprof_top() { HOME=$PWD GOPROXY=off go tool pprof -symbolize=none -top "$@"; }
# share_of NAME: the percentage in callgrind_annotate's row for it.
share_of() { awk -v name="$1" 'index($0, name) && /%\)/ { sub(/^[^(]*\( */, ""); print $0 + 0; exit }'; }

test_gmon_file_with_corrected_names() {
  needs go callgrind_annotate
  gfortran -g -pg "$src/contained.f90" "$src/contained_main.f90" -o app
  ./app
  not prints inner rows app
  exits 0 profile app gmon.out --lines --format pprof -o exported
  prints 'outer::inner' pprof_top -nodecount=1 exported
  profile '.source == "gmon"' app gmon.out
  mv profile.json direct.json
  profile '.source == "gmon"' exported
  equal "$(jq -c '[.samples, (.functions[0] | .name, .calls)]' profile.json)" "$(jq -c '[.samples, (.functions[0] | .name, .calls)]' direct.json)"

  exits 0 profile app gmon.out --lines --format callgrind -o callgrind.out
  callgrind_annotate --auto=no callgrind.out >annotated.txt 2>warnings.txt
  not test -s warnings.txt
  prints 'contained.f90:.*outer::inner' cat annotated.txt
  exits 0 profile app gmon.out --format folded
  equal "$(awk '{ sum += $NF } END { print sum }' out.txt)" "$(jq .samples direct.json)"
  exits 0 profile app gmon.out --format markdown
  prints '^\|.*outer::inner' cat out.txt
}

test_recording_keeps_its_callers() {
  needs callgrind_annotate
  gfortran -g "$src/two_callers.f90" -o app
  exits 0 profile app --run --format folded
  prints 'callers::costly;callers::solve [0-9]+$' cat out.txt
  exits 0 profile app.pprof --format callgrind -o callgrind.out
  callgrind_annotate --auto=no --inclusive=yes callgrind.out >annotated.txt
  prints '^([6-9][0-9]|100)' share_of callers::costly <annotated.txt
  prints '^(9[0-9]|100)' share_of callers::solve <annotated.txt
  exits 0 profile app.pprof --baseline app.pprof --format markdown
  prints '^\|.* same .*callers::solve' cat out.txt
}

test_names_stay_text() {
  printf '%s\n' 'extern "C" long clock(); struct Bits { volatile long n; void operator|=(long); };' \
    'void Bits::operator|=(long k) { for (long i = 0; i < k; i++) n = n | i; }' 'int main() { Bits b{0}; while (clock() < 300000) b |= 1000000; }' >'a|b;@all.cpp'
  g++ -g 'a|b;@all.cpp' -o app
  exits 0 profile app --run --format markdown
  prints 'operator\\\|=' cat out.txt
  prints '`a\\\|b;@all.cpp:2`' cat out.txt
  equal "$(sed 's/\\|//g' out.txt | awk -F'|' '/^\|/ { print NF }' | uniq | xargs)" '9 5'
}

test_what_cannot_be_exported_is_refused_before_a_run() {
  gcc -g "$src/behave.c" -o app
  refused 'Name a file' profile app --run --format pprof
  refused 'cannot have --baseline' profile app --run --format folded --baseline .
  refused 'folded' check app --format folded
  not test -e app.pprof
}

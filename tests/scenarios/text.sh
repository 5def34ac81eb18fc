# shellcheck shell=bash disable=SC2154,SC2016

headings='Flat profile:

Each sample counts as 0.01 seconds.
  %   cumulative   self              self     total
 time   seconds   seconds    calls  Ts/call  Ts/call  name'

test_real_reports_in_every_style() {
  gfortran -g -pg "${work[@]}" -o app
  ./app
  local style
  for style in '' -b '-b -p' '-b -q' '-b -T' '-b -p -l' '-b -z'; do
    # shellcheck disable=SC2086
    gprof $style app >pasted.txt
    check pasted.txt
    healthy
    quiet no-samples
  done
  gprof -b app | sed -n 1,6p >pasted.txt
  check - <pasted.txt
  healthy
  report 'any(.checks[]; .id == "percent-sum" and .status == "unknown")'
}

test_the_way_it_was_saved_changes_nothing() {
  cat >post.txt <<E
Hi, I build with gfortran -O2 -pg -fomit-frame-pointer model.f90 -o model and it's odd:
$headings
 60.00      3.00     3.00                             frame_dummy
 40.00      5.00     2.00       10     0.20     0.20  solve_
E
  check post.txt
  causes flag-conflict misattributed-time
  jq '[.findings[] | {id, severity, evidence}]' report.json >plain.json
  same() {
    check - <saved.txt
    jq '[.findings[] | {id, severity, evidence}]' report.json | sed 's/"line /"post.txt:/' | diff - plain.json
  }
  fancy() { sed "s/ -/ \xe2\x80\x93/g; s/  /\xc2\xa0 /g; s/it's/it\xe2\x80\x99s/" post.txt; }
  sed 's/$/\r/' post.txt >saved.txt
  same
  { printf '\xef\xbb\xbf'; cat post.txt; } >saved.txt
  same
  for encoding in UTF-16 CP1252 UTF-8; do fancy | iconv -f UTF-8 -t $encoding >saved.txt; same; done
  { printf '\xfe\xff'; fancy | iconv -f UTF-8 -t UTF-16BE; } >saved.txt
  same
  fancy | sed 's/Hi,/Voilà, été/' | iconv -f UTF-8 -t CP1252 >saved.txt
  same
  # One stray byte leaves the rest of the text as it is.
  { fancy; printf 'Ren\xe9\n'; } >saved.txt
  same
  fancy | iconv -f UTF-8 -t UTF-16LE >saved.txt
  refused 'UTF-16 with a byte-order mark' check saved.txt
  sed -E '2,$s/([0-9])\.([0-9])/\1,\2/g' post.txt >saved.txt
  same
  sed 's/^/> > /' post.txt | tr -s ' ' >saved.txt
  same
  sed 's/.*/\x1b[01;31m&\x1b[m\x1b[K/' post.txt >saved.txt
  same
  sed '2s/^/```/; $s/$/\n```/' post.txt >saved.txt
  same
}

test_thread_a_the_empty_report() {
  printf '%s\n' 'On Windows 10 my batch file does this:' '  set FLAGS=-g -march=native -pg' '  gfortran one.f90 two.f90 %FLAGS% -o sim.exe' \
    '  gprof -b -J -p sim.exe' 'With MinGW gfortran 13 there are no rows. It works under Cygwin.' "$headings" >post.txt
  check post.txt
  causes aslr-enabled
  symptom empty-report aslr-enabled
  finding aslr-enabled '.confidence == "likely" and (.fixes[0].snippet | test("-o sim.exe .?-Wl,--disable-dynamicbase"))'
  mentions aslr-enabled 'fprofdoctor repair'
  printf '%s\n' 'Under Cygwin I get rows, but the first routine is never called.' "$headings" \
    ' 81.00 0.81 0.81 40 0.02 0.02 unused_twin_' ' 19.00 1.00 0.19 _mcount_private' >post.txt
  check post.txt
  causes profiling-overhead
  finding misattributed-time '.confidence == "possible"'
  echo 'It has an identical twin.' >>post.txt
  check post.txt
  causes functions-folded profiling-overhead
}

test_thread_b_the_partial_report() {
  printf '%s\n' 'I built it with gfortran -pg alone. INDEX appears nowhere, and gprof -l changes nothing.' "$headings" \
    ' 70.00 7.00 7.00 1000000000 0.00 0.00 next_char_' ' 20.00 9.00 2.00 1 2.00 9.00 MAIN__' ' 10.00 10.00 1.00 _init' >post.txt
  check post.txt
  causes profiling-overhead time-in-libraries
  note debug-info-missing
  symptom stub-time time-in-libraries
  mentions time-in-libraries static-libgfortran
}

test_thread_c_no_source_view() {
  printf '%s\n' 'VTune will not open the source view for fieldstep_mp_sweep_, a CONTAINed routine.' 'ifort -g -O2 -ip -parallel -static field.f90' >post.txt
  check post.txt
  causes
  report '.findings[0].id == "mangled-names"'
  mentions mangled-names 'fieldstep::sweep.*host'
  note functions-inlined
  quiet debug-info-missing
}

test_thread_d_fifty_one_percent() {
  { echo "$headings"; seq 1279 | awk '{ printf "  0.04  %.2f  0.04  9  0.01  0.01  routine%d\n", 0.04 * $1, $1 }'; } >post.txt
  check post.txt
  causes percent-sum
  mentions percent-sum 'at most 6.4'
  mentions percent-sum 'no symbol'
}

test_thread_e_the_underscore_advice() {
  printf '%s\n' 'Shark shows no source lines on my Mac, so I was told to try:' 'ifort -g -save-temps -assume nounderscore gas.f90 -lmkl -o gas' \
    'Undefined symbols:' '  "_vslnewstream", referenced from:' '      _gas_IP_start in gas.o' 'ld: symbol(s) not found' >post.txt
  check post.txt
  causes underscore-mismatch
  finding debug-map-broken '.test == "dsymutil gas"'
  finding underscore-mismatch '.fixes[0].compile_flags.remove == ["-assume", "nounderscore"]'
}

test_real_error_messages() {
  needs musl-gcc flang-22 clang ld.lld "$win-gfortran"
  diagnosed() {
    not "${@:2}" >log.txt 2>&1
    check log.txt
    causes "$1"
  }
  diagnosed flag-conflict gfortran -pg -fomit-frame-pointer "${work[@]}"
  diagnosed flag-conflict clang -pg -fomit-frame-pointer "$src/clone.c"
  diagnosed pg-unsupported flang-22 -pg "${work[@]}"
  for linker in bfd gold lld; do diagnosed profiling-runtime-missing musl-gcc -pg -fuse-ld=$linker "$src/clone.c"; done
  "$win-gfortran" -pg -c "${work[@]}"
  diagnosed pg-missing-at-link "$win-gfortran" kernels.o main.o
  gcc -pg -s "$src/behave.c" -o stripped
  gcc -pg "$src/behave.c" -o app
  diagnosed gmon-missing gprof app
  finding pg-missing-at-link .test
  ./app brief
  diagnosed symbols-stripped gprof stripped
  truncate -s 100 gmon.out
  diagnosed gmon-corrupt gprof app
}

test_nothing_to_go_on() {
  echo 'It does not work. Please help.' >post.txt
  refused 'post.txt has nothing to go on. Paste' check post.txt
  refused 'nothing to go on' check - </dev/null
}

test_stored_report_opens_whole() {
  gcc -g -pg "$src/behave.c" -o app
  check app --run -- sleep
  exits 1 check report.json --format json
  cmp out.txt report.json
  exits 1 check - --format markdown <report.json
  prints 'time-off-cpu' cat out.txt
  jq '.schema = 2' report.json >later.json
  refused 'later version' check later.json
}

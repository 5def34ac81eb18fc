# shellcheck shell=bash disable=SC2154,SC2016

test_check_index_is_current() {
  "$root/tools/write-check-index" | diff - "$root/docs/checks.md"
}

test_packages_work_in_a_bare_environment() {
  needs dpkg-deb "$win-g++-posix"
  can_use_conda || needs micromamba
  "$root/tools/package" dist
  mkdir 'else where'
  tar -xf dist/*.tar.gz -C 'else where' --strip-components=1
  dpkg-deb -x dist/*.deb unpacked
  program spy "env >'$PWD/seen'" 'exec gfortran "$@"'
  local prefix
  for prefix in 'else where' unpacked/usr; do
    env -i PATH=/usr/bin:/bin "$prefix/bin/fprofdoctor" check --compiler ./spy --format json >report.json
    report '.verdict == "healthy"'
    not grep -q ^LD_ seen
    equal "$(ldd "$prefix/bin/fprofdoctor" | grep -cF -e "$cache" -e "$root" -e 'not found' || true)" 0
    test -s "$prefix/share/man/man1/fprofdoctor.1"
    test -s "$prefix/share/doc/fprofdoctor/licenses/libdwarf/SPDX"
  done
  equal "$(objdump -T unpacked/usr/bin/* unpacked/usr/lib/*/* | grep -oE 'GLIBC_[0-9.]+' | sort -V | tail -1)" GLIBC_2.17
  grep -qa fprofdoctor.exe dist/*.zip
}

test_bash_completion() {
  # shellcheck source=tools/completions/fprofdoctor.bash
  . "$root/tools/completions/fprofdoctor.bash"
  completes() {
    COMP_WORDS=("$doctor" "$@") COMP_CWORD=$#
    _fprofdoctor "$doctor"
    echo "${COMPREPLY[*]}"
  }
  equal "$(completes explain aslr)" aslr-enabled
  equal "$(completes check --runn)" --runner
  equal "$(completes check --format mark)" markdown
}

test_reports_follow_the_schema() {
  needs /usr/bin/jsonschema
  valid() { /usr/bin/jsonschema -i report.json "$root/docs/report.schema.json"; }
  check --flags=-fomit-frame-pointer --link-flags=-s && valid
  check "$src/intrinsics.f90" --run && valid
  check - <<<'gmon.out: No such file or directory' && valid
  sed -i 's/"broken"/"poorly"/' report.json
  not valid
}

# shellcheck shell=bash disable=SC2154
# After every `check` of every scenario, each snippet that is marked as verified is run as it was printed.

tests_path=$PATH

# supply_stand_ins SNIPPET SHELL: a fix that was tried on the probe speaks of *.f90, *.o, app and gmon.out.
supply_stand_ins() {
  local probes=$root/fixtures/probes compiler=gfortran source=app.f90 program
  rm -f -- *.f90 *.c *.cpp *.o
  cat "$probes"/probe_{work,main}.f90 >app.f90
  cp "$probes/probe.c" app.c
  cp "$probes/probe.c" app.cpp
  case $1 in
    *' -c *.'* | 'set "'*) ;;
    *' *.o '*)
      compiler=$(sed -n 's/ \*\.o .*//p' <<<"$1")
      case $compiler in *fort* | *f90*) ;; *++*) source=app.cpp ;; *) source=app.c ;; esac
      run_as_printed "$2" "$compiler -pg -g -c $source"
      ;;
    *app.exe*) "$win-gfortran" -pg -static app.f90 -o app.exe && winrun app.exe ;;
    *)
      program=$(grep -oP '(?<= )\./\S+$' <<<"$1" | head -1 || true)
      if [ -z "$program" ]; then gfortran -pg -g app.f90 -o app && ./app; else gfortran -g app.f90 -o "$program"; fi
      ;;
  esac
}

# run_as_printed SHELL SNIPPET: stops at the first line that fails.
run_as_printed() {
  local line
  case $1 in
    sh) "$BASH" -ec "$2" ;;
    cmd)
      while IFS= read -r line; do printf '%s\r\nif errorlevel 1 exit /b 1\r\n' "$line"; done <<<"$2" |
        iconv -t CP437 >fix.bat
      WINEPATH="${WINEPATH:-};Z:${root//\//\\}\\build-windows" winrun cmd /c fix.bat || return
      while IFS= read -r line; do
        [[ $line != 'rem In PowerShell: '* ]] || run_as_printed powershell "${line#*: }" || return
      done <<<"$2"
      ;;
    powershell)
      printf '%s\n' "\$ErrorActionPreference = 'Stop'; \$PSNativeCommandUseErrorActionPreference = \$true" "$2" >fix.ps1
      POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off "$new_tools/pwsh" -NoProfile -NonInteractive -File fix.ps1
      ;;
  esac
}

# paste_and_build SNIPPET: lines for a build file go where their comment says, in each project that has such a file.
paste_and_build() {
  local name file
  name=$(grep -oE 'CMakeLists.txt|meson.build|Makefile' <<<"$1" | head -1)
  printf '%s\n' "$1" >pasted
  for file in {.,*}/"$name"; do
    [ -e "$file" ] || continue
    [ "$name" = Makefile ] || sed -i "$(grep -nm1 ')$' <(sed '/^project(/,$!s/.*//' "$file") | cut -d: -f1)r pasted" "$file"
    case $name in
      Makefile) cat pasted >>"$file" && make -B -C "${file%/*}" ;;
      meson.build) meson setup followed "${file%/*}" && ninja -C followed ;;
      *) cmake -S "${file%/*}" -B followed && cmake --build followed ;;
    esac || return
  done
}

follow_verified_fixes() {
  local users_path=$PATH fix copy shell
  local PATH=$tests_path
  [ -s report.json ] || return 0
  shell=$(jq -r .shell report.json)
  while IFS= read -r -d '' fix; do
    copy=$(mktemp -d)
    cp -a . "$copy/work"
    mkdir "$copy/bin"
    ln -s "${real_doctor:-$doctor}" "$copy/bin/fprofdoctor"
    if ! (
      cd "$copy/work" || exit
      case $fix in 'build # In the top '* | 'build # At the end of '*) paste_and_build "${fix#* }"; exit ;; esac
      if [ "${fix%% *}" = probe ] && { [[ $fix == *' *.o '* ]] || [[ $fix != *' -c '* ]]; }; then supply_stand_ins "${fix#* }" "$shell" || exit; fi
      PATH=$copy/bin:$users_path run_as_printed "$shell" "${fix#* }"
    ) >"$copy/log" 2>&1 </dev/null; then
      printf 'This verified fix fails as printed:\n%s\n' "$fix" | cat - "$copy/log" >&2
      rm -rf "$copy"
      return 1
    fi
    rm -rf "$copy"
  done < <(jq -j '[.findings[].fixes[], .combined_fix // empty]
    | map(select(.verified | IN("probe", "build", "data")) | "\(.verified) \(.snippet)\u0000") | unique[]' report.json)
}

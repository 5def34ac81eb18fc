# shellcheck shell=bash disable=SC2154,SC2016
# Jobs on a real Slurm of two nodes, with Open MPI.

needs srun slurmd slurmctld ip mpif90
[ "$(id -u)" = 0 ] || cannot_test "only root can start Slurm"
unshare --net --pid --fork --mount-proc true || cannot_test "this system allows no private network"
cluster=$tests/in-slurm
lopsided() { mpif90 -g "$src/lopsided.f90" -o app; }
hosts='[.parts[] | select(.rank != null) | [.rank, .host]] | unique'

test_a_batch_script_from_the_manual() {
  lopsided
  awk '/^    #!/ { on = 1 } on && !/^    / { exit } on { print substr($0, 5) }' "$root/docs/clusters.md" >job.sh
  touch input.dat
  PATH=$(dirname "$doctor"):$PATH SLURM_MPI_TYPE=pmix "$cluster" sh -c 'sbatch job.sh; while squeue -h | grep -q .; do sleep 0.2; done'
  prints '^finished$' cat slurm-1.out
  equal "$(grep -c fprofdoctor slurm-1.out)" 1
  rm app
  profile "($hosts) == [[0, \"n1\"], [1, \"n2\"]] and .missing_ranks == []" run
  profile 'any(.lines[]; (.text // "" | test("mpi_waitall.pending")) and .library_seconds > 0.2)' run
  "$doctor" profile run >shown.txt
  prints '2 ranks on 2 hosts .* rank 1 on n2 the longest' head -8 shown.txt
  check run
  healthy
  note load-imbalance
  finding load-imbalance '.family == "speed" and .seconds > 0.9 and (.location.function | test("rebalance"))'
  for format in markdown html; do
    "$doctor" profile run --format $format -o page.$format
    "$doctor" check run --format $format -o report.$format
    not grep -E '(host|"|on) ?n2\b' {page,report}.$format
  done
}

test_srun_as_the_runner() {
  lopsided
  "$cluster" "$doctor" profile app --run --runner 'srun --mpi=pmix -N2' --format json >profile.json
  jq -e "($hosts) == [[0, \"n1\"], [1, \"n2\"]] and all(.findings[]; .family == \"speed\" or .id == \"few-samples\")" profile.json
  equal "$(echo *)" 'app app.pprof profile.json'
  check app.pprof
  quiet load-imbalance recording-incomplete
}

test_mpirun_across_the_nodes() {
  lopsided
  "$cluster" salloc -N2 --ntasks-per-node=1 "$doctor" profile app --run --runner 'mpirun --bind-to none' >shown.txt
  profile "($hosts) == [[0, \"n1\"], [1, \"n2\"]] and .missing_ranks == []" app.pprof
}

test_record_before_the_launcher_says_what_it_lacks() {
  "$cluster" "$doctor" record -- srun -N2 true 2>err.txt
  prints 'put "fprofdoctor record --" after srun' cat err.txt
  check srun.pprof
  mentions recording-incomplete 'called srun'
}

test_profile_under_srun_records_each_rank() {
  gcc -g -pthread "$src/errand.c" -o app
  "$cluster" srun -N2 "$doctor" profile app --run -- 0.1 >out.txt 2>err.txt
  equal "$(uniq -c <out.txt | xargs)" '2 0 file'
  equal "$(grep -c 'fprofdoctor record' err.txt)" 1
  read -ra advice <<<"$(sed -n 's/.*recording: fprofdoctor profile //p' err.txt)"
  profile "($hosts | length) == 2" "${advice[@]}"
}

test_a_cancelled_job_keeps_what_it_had() {
  gcc -g -pthread -DSLOW_TO_END "$src/errand.c" -o app
  program drive.sh "sbatch -N2 --wrap 'srun $doctor record -o run -- ./app 600'" \
    'until [ "$(ps -C app -o times= | grep -cv " 0$")" = 2 ]; do sleep 0.1; done' \
    'scancel 1' 'while pgrep -x app >/dev/null; do sleep 0.1; done'
  "$cluster" ./drive.sh
  profile "($hosts | length) == 2 and .seconds > 1.5 and .findings[0].id == \"recording-incomplete\"" run
}

#include <map>
#include <set>

#include "record/checkpoint_times.hpp"
#include "record/ranks.hpp"
#include "support.hpp"

namespace fprofdoctor::testing {

namespace {

record::Launch launch_with(std::string_view variables, const std::vector<Strings>& ancestors = {}) {
  return record::launch_in(host::Environment::of(split_words(variables)), ancestors);
}

}  // namespace

TEST_CASE("a batch script and an interactive shell are no ranks") {
  for (const char* variables : {"SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=8",
                                "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=2",
                                "SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1"}) {
    CHECK(!launch_with(variables).is_one_of_many);
    CHECK(launch_with(variables).is_batch);
  }
  CHECK(!launch_with("JOB_ID=3").is_batch);
}

TEST_CASE("the ranks of one mpirun agree on their job, whatever their node has added") {
  const std::string job = " OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=11 OMPI_MCA_orte_precondition_transports=a";
  const record::Launch remote = launch_with("OMPI_COMM_WORLD_RANK=3 SLURM_PROCID=1 SLURM_STEP_ID=0" + job);
  CHECK(remote.rank.number == 3);
  CHECK(remote.rank.of == 4);
  CHECK(remote.job == launch_with("OMPI_COMM_WORLD_RANK=0 SLURM_JOB_ID=7" + job).job);
  CHECK(remote.job != launch_with("OMPI_COMM_WORLD_RANK=3" + job + "b").job);
}

TEST_CASE("jobs of every launcher are told apart") {
  const std::vector<std::string> jobs{
      launch_with("PMI_RANK=1 PMI_SIZE=2", {{"sh"}, {"hydra_pmi_proxy", "--control-port", "a:1"}}).job,
      launch_with("PMI_RANK=1 PMI_SIZE=2", {{"hydra_pmi_proxy", "--control-port", "a:2"}}).job,
      launch_with("PMI_RANK=1 PMI_SIZE=2").job,
      launch_with("PMI_RANK=1 PMI_SIZE=3").job,
      launch_with("PMI_RANK=1 PMI_SIZE=2 SLURM_JOB_ID=7 SLURM_STEP_ID=0").job,
      launch_with("PMI_RANK=1 PMI_SIZE=2 SLURM_JOB_ID=7 SLURM_STEP_ID=1").job,
      launch_with("PBS_JOBID=9[1].head PBS_ARRAY_INDEX=1").job,
      launch_with("PBS_JOBID=9[2].head PBS_ARRAY_INDEX=2").job,
      launch_with("PALS_RANKID=1 PALS_APID=x").job};
  CHECK(std::set(jobs.begin(), jobs.end()).size() == jobs.size());
}

TEST_CASE("any variables give a rank in range, and a job that is one file name") {
  Dice dice(26);
  for (int round = 0; round < 2000; ++round) {
    std::string variables;
    for (int i = 0; i < 5; ++i) {
      variables += dice.pick({"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_PROCID", "PMI_RANK", "PMI_SIZE", "PBS_JOBID",
                              "SLURM_ARRAY_TASK_ID", "OMPI_COMM_WORLD_RANK"});
      variables += "=" + std::string(dice.pick({"", "0", "12", "-1", "../x", "99999999999999999999", "a-b~"})) + " ";
    }
    const record::Launch launch = launch_with(variables, {{"--control-port"}, {}});
    REQUIRE(launch.rank.number.value_or(0) >= 0);
    REQUIRE(launch.job.find_first_of("/-~") == std::string::npos);
  }
}

TEST_CASE("the ranks of a large job take turns to save") {
  constexpr int ranks = 100000;
  std::map<int, int> saves_in_second;
  for (int rank = 0; rank < ranks; ++rank) {
    const record::CheckpointTimes times{{rank, ranks}};
    for (double moment = times.first(); moment < 1500;) {
      ++saves_in_second[static_cast<int>(moment)];
      moment = times.after(moment);
    }
  }
  for (const auto& [second, saves] : saves_in_second) REQUIRE(saves < 520);
}

TEST_CASE("only a runner that may leave this machine needs a recorder in each rank") {
  const auto leaves = [](std::string_view runner, std::string_view variables) {
    return record::starts_ranks_elsewhere(split_words(runner), host::Environment::of(split_words(variables)));
  };
  CHECK(leaves("env A=1 /usr/bin/srun -n 2", ""));
  CHECK(leaves("mpiexec --hostfile nodes", ""));
  CHECK(leaves("mpirun", "SLURM_JOB_NUM_NODES=2"));
  CHECK(!leaves("mpirun -n 4", "SLURM_JOB_NUM_NODES=1"));
  CHECK(!leaves("strace -f", "PBS_NODEFILE=nodes"));
}

}  // namespace fprofdoctor::testing

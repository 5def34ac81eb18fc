#include "record/ranks.hpp"

#include <array>
#include <functional>

#include "base/limits.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::record {

namespace {

struct RankVariables {
  const char* number;
  const char* count;
};

/// A launcher's own come before those that it may have inherited from the batch system.
constexpr std::array<RankVariables, 9> launchers{{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                                  {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                                  {"PMI_RANK", "PMI_SIZE"},
                                                  {"PMI_ID", "PMI_SIZE"},
                                                  {"PALS_RANKID", "PMI_SIZE"},
                                                  {"ALPS_APP_PE", "PMI_SIZE"},
                                                  {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                                  {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                                                  {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};

std::optional<int> count_in(const host::Environment& variables, const char* name) {
  const std::string digits = variables.get(name);
  if (!is_digits(digits) || digits.size() > 9 || std::stoul(digits) > most_ranks) return std::nullopt;
  return std::stoi(digits);
}

/// A batch script and salloc's shell have SLURM_PROCID too, but no step, or one with a huge number.
bool is_in_slurm_step(const host::Environment& variables) { return count_in(variables, "SLURM_STEP_ID").has_value(); }

std::string first_of(const host::Environment& variables, Choices names) {
  for (const std::string_view name : names) {
    if (std::string value = variables.get(std::string(name)); !value.empty()) return value;
  }
  return "";
}

/// What an MPI launcher gives to all ranks of one job, and to no other.
std::string launchers_token(const host::Environment& variables, const std::vector<Strings>& ancestors) {
  // The namespace is made from a pid, and so comes again in a container.
  if (variables.has("OMPI_COMM_WORLD_RANK"))
    return variables.get("PMIX_NAMESPACE") + variables.get("OMPI_MCA_orte_precondition_transports");
  // MPICH and Intel MPI set no such variable, but the helper on each node is told where mpiexec listens.
  for (const Strings& command : ancestors) {
    const auto option = std::ranges::find_if(
        command, [](const std::string& word) { return is_one_of(word, {"--control-port", "--upstream-port"}); });
    if (command.end() - option > 1) return option[1];
  }
  return first_of(variables, {"PALS_APID", "ALPS_APP_ID", "FLUX_JOB_ID", "MPIRUN_ID", "PMI_KVS"});
}

std::string batch_job_in(const host::Environment& variables) {
  if (variables.has("SLURM_ARRAY_TASK_ID"))
    return variables.get("SLURM_ARRAY_JOB_ID") + "_" + variables.get("SLURM_ARRAY_TASK_ID");
  return first_of(variables, {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"}) +
         (variables.has("SGE_O_WORKDIR") ? variables.get("JOB_ID") : "");
}

bool is_in_array(const host::Environment& variables) {
  return !first_of(variables, {"SLURM_ARRAY_TASK_ID", "PBS_ARRAY_INDEX", "PBS_ARRAYID"}).empty() ||
         count_in(variables, "LSB_JOBINDEX") > 0 || count_in(variables, "SGE_TASK_ID");
}

Rank any_rank_in(const host::Environment& variables, bool slurm_counts) {
  for (const auto& [number, count] : launchers) {
    if (std::string_view(number) == "SLURM_PROCID" && !slurm_counts) continue;
    if (count_in(variables, number)) return {count_in(variables, number), count_in(variables, count).value_or(0)};
  }
  return {};
}

}  // namespace

Rank rank_in(const host::Environment& variables) {
  static const host::Environment own = host::Environment::current();
  const Rank rank = any_rank_in(variables, is_in_slurm_step(variables) || !own.has("SLURM_PROCID"));
  // All that a shell on a node starts inherit its number.
  const Rank inherited = any_rank_in(own, is_in_slurm_step(own));
  const bool is_inherited = rank.number == inherited.number && rank.of == inherited.of &&
                            launchers_token(variables, {}) == launchers_token(own, {});
  return is_inherited ? Rank() : rank;
}

Launch launch_in(const host::Environment& variables, const std::vector<Strings>& ancestors) {
  Launch launch{any_rank_in(variables, is_in_slurm_step(variables)), batch_job_in(variables)};
  launch.is_batch = !launch.job.empty() || launch.rank.number || is_in_array(variables);
  if (launch.rank.of == 1) launch.rank = {};
  launch.is_one_of_many = launch.rank.number || is_in_array(variables);
  // A rank that was started over ssh may not know the batch job, so a token stands alone.
  if (const std::string token = launch.rank.number ? launchers_token(variables, ancestors) : ""; !token.empty()) {
    launch.job = fmt::format("{:08x}", static_cast<std::uint32_t>(std::hash<std::string>()(token)));
  } else if (is_in_slurm_step(variables)) {
    launch.job += "." + variables.get("SLURM_STEP_ID");
  } else if (launch.rank.number) {
    launch.job += fmt::format("{}{}ranks", launch.job.empty() ? "" : ".", launch.rank.of);
  }
  std::ranges::replace_if(launch.job, [](char letter) { return !is_letter_or_digit(letter) && letter != '.'; }, '_');
  return launch;
}

Launch own_launch() {
  Launch launch = launch_in(host::Environment::current(), host::commands_of_ancestors());
  // The shell of srun --pty has a rank too. No launcher gives a rank's input or errors a terminal.
  if (host::is_terminal(stdin) || host::is_terminal(stderr)) launch = {.job = launch.job};
  return launch;
}

bool is_remote_starter(std::string_view program) {
  return is_one_of(base_name(program), {"srun", "aprun", "jsrun", "ibrun", "flux"});
}

bool starts_ranks_elsewhere(const Strings& runner, const host::Environment& variables) {
  const auto is_mpirun = [](const std::string& word) {
    return starts_with_any(base_name(word), {"mpirun", "mpiexec", "orterun", "prterun"});
  };
  const auto names_hosts = [](const std::string& word) {
    return is_one_of(word, {"-H", "-f"}) || starts_with_any(word, {"-host", "--host", "-machinefile", "--machinefile"});
  };
  const bool has_nodes = count_in(variables, "SLURM_JOB_NUM_NODES") > 1 ||
                         !first_of(variables, {"PBS_NODEFILE", "LSB_HOSTS", "PE_HOSTFILE"}).empty();
  return std::ranges::any_of(runner, is_remote_starter) ||
         (std::ranges::any_of(runner, is_mpirun) && (has_nodes || std::ranges::any_of(runner, names_hosts)));
}

}  // namespace fprofdoctor::record

#include "record/ranks.hpp"

#include "host/environment.hpp"
#include "host/proc.hpp"

namespace fprofdoctor::record {

std::optional<int> rank_of(int process) {
  const auto variable = [&](std::string_view name) { return host::process_variable(process, name).value_or(""); };
  static const host::Environment own = host::Environment::current();
  // A batch script has a number of its own, which all that it starts inherit.
  const bool is_in_own_step = !own.has("SLURM_PROCID") || own.get("SLURM_STEP_ID") != variable("SLURM_STEP_ID");
  for (const std::string_view name : {"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                      "PALS_RANKID", "FLUX_TASK_RANK", "SLURM_PROCID"}) {
    const std::string rank = variable(name);
    if (is_digits(rank) && rank.size() < 9 && (name != "SLURM_PROCID" || is_in_own_step)) return std::stoi(rank);
  }
  return std::nullopt;
}

}  // namespace fprofdoctor::record

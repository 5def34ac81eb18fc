// A run that is over, without its program.
#include "diagnose/target.hpp"

namespace fprofdoctor::diagnose {

namespace {

class RecordingTarget final : public Target {
 public:
  [[nodiscard]] bool is_here() const override { return false; }
  [[nodiscard]] TrialPlan plan_trial(const Changes& /*changes*/) const override { return {}; }
  [[nodiscard]] Coverage coverage(const Investigation& facts, const Report& /*report*/,
                                  const NextSteps& steps) const override {
    Strings command{"fprofdoctor", "profile"};
    for (const Path& file : facts.setup().recordings) command.push_back(file_argument(file.string()));
    return {"a recording",
            "the recording can be trusted",
            "gprof was not examined",
            {steps.command(command, "it shows where the time went")}};
  }
};

}  // namespace

const Target& recording_target() {
  static const RecordingTarget target;
  return target;
}

}  // namespace fprofdoctor::diagnose

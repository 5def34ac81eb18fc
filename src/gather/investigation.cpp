#include "gather/investigation.hpp"

#include "formats/command_line.hpp"
#include "gather/gatherers.hpp"
#include "host/platform.hpp"
#include "support/errors.hpp"

namespace fprofdoctor {

namespace {

using Gatherer = std::function<std::shared_ptr<const void>(const Investigation&)>;

template <class Fact>
std::pair<std::type_index, Gatherer> by_result(Fact (*gather)(const Investigation&)) {
  return {typeid(Fact),
          [gather](const Investigation& facts) { return std::shared_ptr<const Fact>(new Fact(gather(facts))); }};
}

/// For a part of another fact, which owns it.
template <class Fact>
std::pair<std::type_index, Gatherer> by_result(const Fact& (*gather)(const Investigation&)) {
  return {typeid(Fact), [gather](const Investigation& facts) {
            return std::shared_ptr<const Fact>(std::shared_ptr<void>(), &gather(facts));
          }};
}

template <class... Function>
std::unordered_map<std::type_index, Gatherer> table_of(Function... gather) {
  return {by_result(gather)...};
}

const Gatherer& gatherer_of(std::type_index fact) {
  static const auto table = std::apply([](auto... gather) { return table_of(gather...); }, all_gatherers);
  return table.at(fact);
}

}  // namespace

Investigation::Investigation(Setup setup, Workbench& workbench)
    : setup_(std::move(setup)), workbench_(workbench), environment_(workbench.environment) {
  for (std::size_t i = setup_.path_first.size(); i > 0; --i) environment_.put_first_on_path(setup_.path_first[i - 1]);
  for (const auto& [name, value] : setup_.variables) environment_.set(name, value);
}

const Target& Investigation::target() const { return target_of(setup_); }

const void* Investigation::lookup(std::type_index fact, bool required) const {
  auto found = slots_.find(fact);
  if (found == slots_.end()) {
    stop_if_interrupted();
    Slot slot;
    try {
      slot.value = gatherer_of(fact)(*this);
    } catch (const ScratchError& error) {
      // A finished program and its run can be judged without one.
      slot.is_missing = !target().can_be_built();
      slot.failure = slot.is_missing ? std::make_exception_ptr(MissingFact(Status::unknown, error.what()))
                                     : std::current_exception();
    } catch (const MissingFact&) {
      slot = {.failure = std::current_exception(), .is_missing = true};
    } catch (const std::exception&) {
      slot.failure = std::current_exception();
    }
    found = slots_.emplace(fact, std::move(slot)).first;
  }
  if (found->second.failure && (required || !found->second.is_missing)) std::rethrow_exception(found->second.failure);
  return found->second.value.get();
}

Path Investigation::new_folder(std::string_view purpose) const {
  return (scratch_ ? *scratch_ : scratch_.emplace()).make_folder(purpose);
}

Command Investigation::tool_command(Words words, Path directory) const {
  Command command{std::move(words), std::move(directory), environment_};
  command.deadline_seconds = setup_.timeout.value_or(command.deadline_seconds);
  command.environment.set("LC_ALL", "C");
  command.environment.unset("LANGUAGE");
  // Its folders stay where they are when the tool starts in another.
  Words folders;
  for (const Path& folder : environment_.path()) folders.push_back(folder.string());
  command.environment.set("PATH", join(folders, std::string(1, path_separator)));
  return command;
}

void Investigation::log(const Words& words, const Execution& execution) const {
  std::string line = command_text(words, host_shell);
  if (!execution.succeeded()) line += "  # " + execution.how_it_ended();
  workbench_.commands.push_back(scratch_ ? replace_all(line, scratch_->path().string(), "SCRATCH") : line);
}

Execution Investigation::run(const Command& command) const {
  Execution execution = execute(command);
  log(command.words, execution);
  // Tools are given a folder only when it is a scratch folder.
  if (!execution.succeeded() && !command.directory.empty()) require_room(command.directory, execution.all_output());
  return execution;
}

const Execution& Investigation::ask(const Words& words) const {
  const Words key = words + Words{environment_.get("PATH")};
  if (!workbench_.answers.contains(key)) {
    Command command = tool_command(words);
    command.deadline_seconds = setup_.timeout.value_or(15);
    command.output_cap = std::size_t{256} << 10U;
    workbench_.answers[key] = run(command);
  }
  return workbench_.answers[key];
}

}  // namespace fprofdoctor

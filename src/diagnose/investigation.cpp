#include "base/errors.hpp"
#include "diagnose/gather/gatherers.hpp"
#include "diagnose/target.hpp"
#include "host/environment.hpp"
#include "host/platform.hpp"

namespace fprofdoctor::diagnose {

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

host::Environment environment_for(const Setup& setup, host::Environment environment) {
  for (std::size_t i = setup.path_first.size(); i > 0; --i) environment.put_first_on_path(setup.path_first[i - 1]);
  for (const auto& [name, value] : setup.variables) environment.set(name, value);
  return environment;
}

const Gatherer& gatherer_of(std::type_index fact) {
  static const auto table = std::apply([](auto... gather) { return table_of(gather...); }, all_gatherers);
  return table.at(fact);
}

}  // namespace

Investigation::Investigation(Setup setup, toolchain::Context& context)
    : toolchain::Workspace(context, environment_for(setup, context.environment), setup.timeout),
      setup_(std::move(setup)) {}

const Target& Investigation::target() const { return target_of(setup_); }

const void* Investigation::lookup(std::type_index fact, bool required) const {
  auto found = slots_.find(fact);
  if (found == slots_.end()) {
    host::stop_if_interrupted();
    Slot slot;
    try {
      slot.value = gatherer_of(fact)(*this);
    } catch (const ScratchError& error) {
      // A finished program and its run can be judged without one.
      slot.is_missing = !target().makes_program();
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

}  // namespace fprofdoctor::diagnose

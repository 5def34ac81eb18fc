#include "record/naming/stack_namer.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/pattern.hpp"
#include "binary/attribute.hpp"
#include "binary/demangle.hpp"
#include "binary/folding.hpp"
#include "binary/library_routines.hpp"
#include "binary/machine_code.hpp"
#include "binary/naming.hpp"
#include "binary/runtime_code.hpp"

namespace fprofdoctor::record {

namespace {

using profile::Profile;

/// @@GLIBC_2.2.5, as a debug file has it after a name
const Pattern symbol_version(R"(@@?[A-Z]+_[\w.]+$)");

bool is_start_up_library(std::string_view path) {
  return starts_with_any(lower(base_name(path)), {"libc.", "libc-", "libpthread", "ld-", "ntdll.", "kernel32.",
                                                  "libwinpthread", "msvcrt.", "ucrtbase."});
}

const binary::Unit* unit_at(const binary::Module& module, Address address) {
  for (const binary::Unit& unit : module.debug_info().units) {
    if (std::ranges::any_of(unit.ranges, [&](const Range& range) { return range.holds(address); })) return &unit;
  }
  return nullptr;
}

/// Code from a system header belongs to the user's line that it was inlined in.
std::pair<std::string, std::uint32_t> users_line(const LoadedModule& loaded, const binary::LineTable::Row& row,
                                                 Address address) {
  const std::string& file = loaded.module->lines().files[row.file];
  const auto copy = std::ranges::partition_point(
      loaded.library_copies, [&](const binary::InlinedStretch& each) { return each.range.end <= address; });
  if (copy == loaded.library_copies.end() || !copy->range.holds(address) || !binary::is_system_file(file))
    return {file, row.line};
  return {copy->scope->file, copy->scope->line};
}

}  // namespace

StackNamer::Index StackNamer::add_function(std::uint32_t module, std::string symbol, Profile::Name name) {
  const auto index = static_cast<Index>(profile_.functions.size());
  // A library of the user's may have any name.
  const std::string home = modules_[module].is_users ? "" : modules_[module].name;
  Profile::Function& function = profile_.functions.emplace_back(Profile::Function{std::move(symbol), module});
  function.is_hook = binary::is_hook_machinery(function.symbol);
  if (binary::is_mpi_library(home) || starts_with_any(function.symbol, {"PMPI_", "pmpi_"}))
    function.runtime = Profile::Runtime::mpi;
  if (binary::is_openmp_library(home) || starts_with_any(function.symbol, {"GOMP_", "gomp_", "__kmp"}))
    function.runtime = Profile::Runtime::openmp;
  profile_.names[index] = std::move(name);
  return index;
}

StackNamer::Index StackNamer::function_of(std::uint32_t module, std::optional<std::size_t> index) {
  if (const auto known = functions_.find({module, index}); known != functions_.end()) return known->second;
  const LoadedModule& loaded = modules_[module];
  if (!index) return functions_[{module, index}] = add_function(module, "", {"unnamed code in " + loaded.name});
  const binary::Module& home = *loaded.module;
  const binary::Routine& routine = home.code().routines[*index];
  const binary::SourceName source = home.name_of(routine);
  const Index added = functions_[{module, index}] =
      add_function(module, binary::symbol_text(routine), {symbol_version.replace_all(source.name, ""), source.part});
  routines_[added] = *index;
  Profile::Function& function = profile_.functions[added];
  Profile::Name& name = profile_.names[added];
  function.users = loaded.is_users_code(routine);
  function.is_region = binary::split_symbol(routine.symbol).is_region();
  if (function.users) {
    name.also_named = binary::folded_names(routine, home.code(), home.naming());
    std::erase(name.also_named, name.name);
    if (const binary::Unit* unit = unit_at(home, routine.range.start))
      std::tie(name.unit, name.compiler) = std::pair(base_name(unit->name), unit->producer);
  } else if (function.runtime == Profile::Runtime::openmp) {
    name.written_as = "OpenMP";
  } else {
    function.is_hook = binary::is_hook_machinery(routine.symbol);
    name.written_as = binary::written_name(routine.symbol, modules_.language());
  }
  if (name.written_as.empty() && routine.kind == binary::Routine::Kind::unnamed && !loaded.is_users)
    name.written_as = "unnamed code in " + loaded.name;
  if (const auto owner = loaded.owners_of_regions.find(*index);
      owner != loaded.owners_of_regions.end() && binary::split_symbol(routine.symbol).owner.empty())
    name.name = home.name_of(home.code().routines[owner->second]).name;
  return added;
}

std::optional<StackNamer::Index> StackNamer::owner_of_region(Index function) {
  const std::uint32_t module = profile_.functions[function].module;
  const auto owner = modules_[module].owners_of_regions.find(routines_.at(function));
  if (owner == modules_[module].owners_of_regions.end()) return std::nullopt;
  return location_of({function_of(module, owner->second)});
}

StackNamer::Index StackNamer::location_of(const Profile::Location& location) {
  const Index index = locations_.number_of({location.function, location.inlined, location.line, location.host_line});
  if (index == profile_.locations.size()) profile_.locations.push_back(location);
  return index;
}

StackNamer::Index StackNamer::location_of(Unseen reason) {
  constexpr std::array reasons{"threads that ended before their first sample",
                               "no sample could be taken",
                               "the ending of processes",
                               "brief threads, and the ending of processes",
                               "in the kernel, which needs ptrace or a privilege",
                               "waits, which need ptrace"};
  const char* why = reasons.at(static_cast<std::size_t>(reason));
  const auto [entry, is_new] = unseen_.try_emplace(reason);
  if (is_new)
    entry->second = location_of({add_function(
        0, "", {std::string(profile::not_seen), why, {}, fmt::format("{}: {}", profile::not_seen, why)})});
  return entry->second;
}

Profile::Line StackNamer::line_of(const std::string& file, std::uint32_t number) {
  const Profile::Line line{files_.number_of(file), number};
  if (line.file == profile_.files.size()) profile_.files.push_back(file);
  return line;
}

StackNamer::Index StackNamer::location_of_interpreter(std::string_view language) {
  const auto [entry, is_new] = interpreters_.try_emplace(language);
  if (is_new) entry->second = location_of({add_function(0, "", {fmt::format("the {} interpreter", language)})});
  return entry->second;
}

/// An interpreter's routines say nothing about the script. It is one frame, with what it needs of the system.
std::vector<Frame> StackNamer::with_interpreter_folded(std::span<const Frame> frames) {
  std::vector<Frame> kept;
  bool is_inside = false;
  for (const Frame& frame : frames | std::views::reverse) {
    const CodeFile& file = samples_.code.files[frame.file];
    const bool serves = file.area == CodeFile::Area::kernel_helper || is_start_up_library(file.path) ||
                        starts_with_any(base_name(file.path), {"libffi", "libm.", "libm-", "libdl"});
    if (is_inside && serves) continue;
    const bool is_interpreter = !modules_[modules_.number_of(frame.file)].interpreter.empty();
    if (!std::exchange(is_inside, is_interpreter) || !is_interpreter) kept.push_back(frame);
  }
  std::ranges::reverse(kept);
  return kept;
}

StackNamer::Index StackNamer::location_at(const Frame& frame) {
  if (const auto known = frames_.find(frame); known != frames_.end()) return known->second;
  const std::uint32_t module = modules_.number_of(frame.file);
  const LoadedModule& loaded = modules_[module];
  if (!loaded.interpreter.empty()) return frames_[frame] = location_of_interpreter(loaded.interpreter);
  if (loaded.module == nullptr) return frames_[frame] = location_of({function_of(module, std::nullopt)});
  const Address address = loaded.module->image().base + frame.offset;
  const binary::Place place = binary::attribute(*loaded.module, {address, address + 1}, 1, binary::Grain::lines).at(0);
  Profile::Location location{function_of(module, place.routine), {address, address + 1}};
  if (!profile_.functions[*location.function].users) return frames_[frame] = location_of(location);
  if (place.inlined != nullptr) {
    location.inlined = copies_.number_of({place.inlined->name, place.inlined->host});
    if (*location.inlined == profile_.inlined_copies.size())
      profile_.inlined_copies.push_back({place.inlined->name, place.inlined->host});
    if (place.inlined->call_line > 0) location.host_line = line_of(place.inlined->call_file, place.inlined->call_line);
  }
  if (place.line != nullptr) {
    const auto [file, number] = users_line(loaded, *place.line, address);
    const bool is_fortran = source_language(file) == Language::fortran;
    location.line =
        line_of(file, is_fortran ? mpi_calls_.line_of(*loaded.module, *place.line, call_at(frame).import) : number);
  }
  return frames_[frame] = location_of(location);
}

const StackNamer::Call& StackNamer::call_at(const Frame& frame) {
  const auto [entry, is_new] = calls_.try_emplace(frame, Call{modules_.number_of(frame.file)});
  Call& call = entry->second;
  if (!is_new) return call;
  const binary::Module& module = *modules_[call.module].module;
  const binary::Branch branch =
      binary::call_ending_at(module.image(), module.image().base + frame.offset + 1).value_or(binary::Branch());
  if (const std::optional<std::size_t> index = branch.target ? module.code().index_at(*branch.target) : std::nullopt) {
    const binary::Routine& routine = module.code().routines[*index];
    if (routine.kind == binary::Routine::Kind::stub) call.import = routine.symbol;
    if (routine.kind != binary::Routine::Kind::stub && routine.range.start == branch.target) call.routine = index;
  }
  for (std::size_t i = 0; branch.slot && i < module.image().imports.size(); ++i) {
    if (std::ranges::count(module.image().imports[i].slots, *branch.slot) > 0)
      call.import = module.image().imports[i].name;
  }
  return call;
}

std::string_view StackNamer::callee_at(const Frame& call) {
  const auto& [module, routine, import] = call_at(call);
  return routine ? modules_[module].module->code().routines[*routine].symbol : import;
}

/// A routine that ends by jumping to another leaves no frame, and memcpy runs under another name on each processor. The
/// user's call instruction still tells what was called.
std::optional<StackNamer::Index> StackNamer::skipped_callee(const Frame& caller, Index callee_location) {
  const Call& call = call_at(caller);
  if (call.routine) {
    const Index called = function_of(call.module, call.routine);
    return called == profile_.locations[callee_location].function ? std::nullopt : std::optional(location_of({called}));
  }
  const Profile::Function callee = profile_.function_at(callee_location);
  if (call.import.empty() || callee.users || callee.module == call.module ||
      !modules_[callee.module].interpreter.empty() || callee.symbol == call.import)
    return std::nullopt;
  const auto [entry, is_new] = imports_.try_emplace({callee.module, call.import});
  if (is_new) {
    entry->second = add_function(callee.module, std::string(call.import),
                                 {.name = binary::source_name(call.import, {}).name,
                                  .written_as = binary::written_name(call.import, modules_.language())});
  }
  return location_of({entry->second});
}

/// It goes by the names of files, so that the C library need not be read just for this.
std::span<const Frame> StackNamer::without_start_up(const Stack& stack) {
  const std::span<const Frame> frames = stack.frames;
  const auto is_start_up = [&](const Frame& frame) {
    const CodeFile& file = samples_.code.files[frame.file];
    if (file.area != CodeFile::Area::named_program && file.area != CodeFile::Area::executable)
      return is_start_up_library(file.path);
    return !profile_.function_at(location_at(frame)).users &&
           modules_[modules_.number_of(frame.file)].interpreter.empty();
  };
  const auto outermost = std::ranges::find_if_not(frames.rbegin(), frames.rend(), is_start_up);
  return outermost == frames.rend() ? frames : frames.first(static_cast<std::size_t>(frames.rend() - outermost));
}

std::vector<StackNamer::Index> StackNamer::name(std::span<const Frame> frames) {
  std::vector<Index> locations;
  for (const Frame& frame : frames) {
    const Index location = location_at(frame);
    const bool is_users_call = !locations.empty() && profile_.function_at(location).users;
    if (const std::optional<Index> skipped = is_users_call ? skipped_callee(frame, locations.back()) : std::nullopt)
      locations.push_back(*skipped);
    locations.push_back(location);
  }
  return locations;
}

const std::vector<StackNamer::Index>& StackNamer::locations_of(std::uint32_t stack) {
  const auto [entry, is_new] = stacks_.try_emplace(stack);
  if (is_new) entry->second = name(with_interpreter_folded(without_start_up(samples_.stacks[stack])));
  return entry->second;
}

}  // namespace fprofdoctor::record

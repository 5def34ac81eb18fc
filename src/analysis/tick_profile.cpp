#include "analysis/tick_profile.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "analysis/attribute.hpp"
#include "formats/binary_reader.hpp"
#include "formats/machine_code.hpp"
#include "formats/runtime_code.hpp"

namespace fprofdoctor {

namespace {

/// The part of the hook that does the counting has no exported name; it is what the hook calls.
bool is_called_by_hook(const Routine& routine, const Module& library) {
  return std::ranges::any_of(library.code().routines, [&](const Routine& hook) {
    return hook.kind == Routine::Kind::named && is_hook_machinery(hook.symbol) &&
           find_call_to(library.image(), hook.range, routine.range.start);
  });
}

class TickSorter {
 public:
  explicit TickSorter(const Module& program) : program_(program), profile_{.modules = {program.image().name()}} {}

  void add(const Watch::Process& process, Profile::Index index) {
    std::map<int, Profile::Index> parts;
    for (const auto& [site, ticks] : process.ticks_at) {
      const auto [part, is_new] = parts.try_emplace(site.thread, profile_.parts.size());
      if (is_new)
        profile_.parts.push_back(
            {index, process.id, site.thread == 0 ? std::nullopt : std::optional(site.thread), process.rank});
      profile_.samples.push_back(
          {profile_.add_stack(locate(site)), part->second, static_cast<double>(ticks.count), ticks.kernel_seconds});
    }
  }

  Profile result() && { return std::move(profile_); }

 private:
  struct Library {
    Profile::Index index = 0;
    std::unique_ptr<Module> module;  ///< Null if it cannot be read.
  };

  const Library& library_of(const Watch::Site& site) {
    const auto [entry, is_new] = libraries_.try_emplace(site.library);
    Library& library = entry->second;
    if (!is_new) return library;
    library.index = static_cast<Profile::Index>(profile_.modules.size());
    profile_.modules.emplace_back(site.area == Watch::Site::Area::elsewhere ? "[other]" : base_name(site.library));
    std::optional<Image> image = site.library.starts_with('/') ? try_read_image(site.library) : std::nullopt;
    if (!image) return library;
    if (!image->loader.own_name.empty()) profile_.modules.back() = image->loader.own_name;
    library.module = std::make_unique<Module>(std::move(*image), Module::Depth::symbols);
    return library;
  }

  Profile::Location locate(const Watch::Site& site) {
    const bool in_program = site.area == Watch::Site::Area::program;
    const Module* module = in_program ? &program_ : library_of(site).module.get();
    const Profile::Index home = in_program ? 0 : library_of(site).index;
    const Address address = (module != nullptr ? module->image().base : 0) + site.offset;
    const Range code{address, address + 1};
    const std::optional<std::size_t> routine =
        module != nullptr ? attribute(*module, code, 1, Grain::inlined_routines).at(0).routine : std::nullopt;
    const auto [entry, is_new] = functions_.try_emplace({home, routine}, profile_.functions.size());
    if (!is_new) return {entry->second, code};

    Profile::Function& function = profile_.functions.emplace_back(Profile::Function{.module = home});
    Profile::Name& name = profile_.names[entry->second];
    if (!routine) return {entry->second, code};
    const Routine& found = module->code().routines[*routine];
    const bool in_c_library = !in_program && starts_with_any(profile_.modules[home], {"libc.", "libc-"});
    function.symbol = found.symbol;
    function.users = in_program && found.users;
    function.is_hook =
        is_hook_machinery(found.symbol) || (in_c_library && found.symbol.empty() && is_called_by_hook(found, *module));
    const SourceName source = module->name_of(found);
    name = {source.name, source.part};
    return {entry->second, code};
  }

  const Module& program_;
  Profile profile_;
  std::map<std::string, Library> libraries_;
  std::map<std::pair<Profile::Index, std::optional<std::size_t>>, Profile::Index> functions_;
};

}  // namespace

Profile tick_profile(const Watch& watch, const Module& program) {
  TickSorter sorter(program);
  for (Profile::Index i = 0; i < watch.processes.size(); ++i) sorter.add(watch.processes[i], i);
  return std::move(sorter).result();
}

}  // namespace fprofdoctor

#include "record/tick_profile.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "binary/attribute.hpp"
#include "binary/code.hpp"
#include "binary/image.hpp"
#include "binary/machine_code.hpp"
#include "binary/read_image.hpp"
#include "binary/runtime_code.hpp"

namespace fprofdoctor::record {

namespace {

/// The part of the hook that does the counting has no exported name; it is what the hook calls.
bool is_called_by_hook(const binary::Routine& routine, const binary::Module& library) {
  return std::ranges::any_of(library.code().routines, [&](const binary::Routine& hook) {
    return hook.kind == binary::Routine::Kind::named && binary::is_hook_machinery(hook.symbol) &&
           binary::find_call_to(library.image(), hook.range, routine.range.start);
  });
}

class TickSorter {
 public:
  explicit TickSorter(const binary::Module& program)
      : program_(program), profile_{.modules = {program.image().name()}} {}

  void add(const Trace::Process& process, profile::Profile::Index index) {
    std::map<int, profile::Profile::Index> parts;
    for (const auto& [site, ticks] : process.ticks_at) {
      const auto [part, is_new] = parts.try_emplace(site.thread, profile_.parts.size());
      if (is_new)
        profile_.parts.push_back(
            {index, process.id, site.thread == 0 ? std::nullopt : std::optional(site.thread), process.rank});
      profile_.samples.push_back(
          {profile_.add_stack(locate(site)), part->second, static_cast<double>(ticks.count), ticks.kernel_seconds});
    }
  }

  profile::Profile result() && { return std::move(profile_); }

 private:
  struct Library {
    profile::Profile::Index index = 0;
    std::unique_ptr<binary::Module> module;  ///< Null if it cannot be read.
  };

  const Library& library_of(const Trace::Site& site) {
    const auto [entry, is_new] = libraries_.try_emplace(site.library);
    Library& library = entry->second;
    if (!is_new) return library;
    library.index = static_cast<profile::Profile::Index>(profile_.modules.size());
    profile_.modules.emplace_back(site.area == Trace::Site::Area::elsewhere ? "[other]" : base_name(site.library));
    std::optional<binary::Image> image =
        site.library.starts_with('/') ? binary::try_read_image(site.library) : std::nullopt;
    if (!image) return library;
    if (!image->loader.own_name.empty()) profile_.modules.back() = image->loader.own_name;
    library.module = std::make_unique<binary::Module>(std::move(*image), binary::Module::Depth::symbols);
    return library;
  }

  profile::Profile::Location locate(const Trace::Site& site) {
    const bool in_program = site.area == Trace::Site::Area::program;
    const binary::Module* module = in_program ? &program_ : library_of(site).module.get();
    const profile::Profile::Index home = in_program ? 0 : library_of(site).index;
    const Address address = (module != nullptr ? module->image().base : 0) + site.offset;
    const Range code{address, address + 1};
    const std::optional<std::size_t> routine =
        module != nullptr ? binary::attribute(*module, code, 1, binary::Grain::inlined_routines).at(0).routine
                          : std::nullopt;
    const auto [entry, is_new] = functions_.try_emplace({home, routine}, profile_.functions.size());
    if (!is_new) return {entry->second, code};

    profile::Profile::Function& function = profile_.functions.emplace_back(profile::Profile::Function{.module = home});
    profile::Profile::Name& name = profile_.names[entry->second];
    if (!routine) return {entry->second, code};
    const binary::Routine& found = module->code().routines[*routine];
    const bool in_c_library = !in_program && starts_with_any(profile_.modules[home], {"libc.", "libc-"});
    function.symbol = found.symbol;
    function.users = in_program && found.users;
    function.is_hook = binary::is_hook_machinery(found.symbol) ||
                       (in_c_library && found.symbol.empty() && is_called_by_hook(found, *module));
    const binary::SourceName source = module->name_of(found);
    name = {source.name, source.part};
    return {entry->second, code};
  }

  const binary::Module& program_;
  profile::Profile profile_;
  std::map<std::string, Library> libraries_;
  std::map<std::pair<profile::Profile::Index, std::optional<std::size_t>>, profile::Profile::Index> functions_;
};

}  // namespace

profile::Profile tick_profile(const Trace& trace, const binary::Module& program) {
  TickSorter sorter(program);
  for (profile::Profile::Index i = 0; i < trace.processes.size(); ++i) sorter.add(trace.processes[i], i);
  return std::move(sorter).result();
}

}  // namespace fprofdoctor::record

#include "binary/platforms.hpp"

#include "base/triple.hpp"

namespace fprofdoctor::binary {

bool is_target_of(std::string_view target, const Image& image) {
  if (image.format == Format::macho || targets_macos(target))
    return image.format == Format::macho && targets_macos(target);
  if (machine_of(target) != image.machine || targets_windows(target) != (image.format == Format::pe)) return false;
  if (image.machine != Machine::other) return true;
  const std::string name = replace_all(lower(image.machine_name), "ppc", "powerpc");
  return replace_all(target, "ppc", "powerpc").starts_with(name);
}

bool runs_natively(const Image& image, const host::System& system) {
  if (image.format == Format::macho || system.kind == host::System::Kind::macos)
    return image.format == Format::macho && system.kind == host::System::Kind::macos;
  if ((image.format == Format::pe) != (system.kind == host::System::Kind::windows)) return false;
  const Machine host = machine_of(system.machine);
  if (image.machine == Machine::x86 && host == Machine::x86_64) return true;
  return is_target_of(system.machine + (image.format == Format::pe ? "-windows" : ""), image);
}

}  // namespace fprofdoctor::binary

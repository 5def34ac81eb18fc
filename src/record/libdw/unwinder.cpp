#include "record/unwinder.hpp"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <unistd.h>
#include <cstdlib>
#include <map>

namespace fprofdoctor::record {

struct CodeSource {
  std::string path;
  std::uint64_t end = 0;
  std::string image;  ///< For code that has no file.
  std::uint32_t file = 0;
  std::shared_ptr<Elf> contents;
};

struct Walk {
  const host::Tick& start;
  StackMemory& memory;
  const std::function<bool(const CallStep&)>& visit;
  /// The words that were read for the next frame, each with its address.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> words;

  std::uint64_t last_address = 0;
};

namespace {

/// The ranks of a job share it. It is closed at once, since 64 of them would use up the descriptors.
std::shared_ptr<Elf> mapped_file(const CodeSource& source) {
  static std::map<std::pair<std::string, std::uint32_t>, std::weak_ptr<Elf>> mapped;
  std::weak_ptr<Elf>& known = mapped[{source.path, source.file}];
  if (!known.expired()) return known.lock();
  const int file = open(source.path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return nullptr;
  std::shared_ptr<Elf> contents(elf_begin(file, ELF_C_READ_MMAP, nullptr), elf_end);
  elf_cntl(contents.get(), ELF_C_FDDONE);
  close(file);
  known = contents;
  return contents;
}

int open_code(Dwfl_Module* /*module*/, void** data, const char* /*name*/, Dwarf_Addr /*base*/, char** /*file*/,
              Elf** elf) {
  auto& source = *static_cast<CodeSource*>(*data);
  elf_version(EV_CURRENT);
  if (!source.image.empty()) {
    *elf = elf_memory(source.image.data(), source.image.size());
    return -1;
  }
  source.contents = mapped_file(source);
  // This counts one more user of it, since libdw will end it.
  if (source.contents) *elf = elf_begin(-1, ELF_C_READ_MMAP, source.contents.get());
  return -1;
}

/// The unwind tables are in the code's own file. libdw's usual search would ask a server.
int find_no_debug_file(Dwfl_Module* /*module*/, void** /*data*/, const char* /*name*/, Dwarf_Addr /*base*/,
                       const char* /*file*/, const char* /*link*/, GElf_Word /*checksum*/, char** /*found*/) {
  return -1;
}

bool read_word(Dwfl* /*session*/, Dwarf_Addr address, Dwarf_Word* result, void* data) {
  Walk& walk = **static_cast<Walk**>(data);
  const std::optional<std::uint64_t> word = walk.memory.word_at(address);

  walk.words.emplace_back(address, *result = word.value_or(0));
  return word.has_value();
}

bool give_registers(Dwfl_Thread* thread, void* data) {
  const host::Tick& start = (*static_cast<Walk**>(data))->start;
  dwfl_thread_state_register_pc(thread, start.address);
#ifdef __aarch64__
  // A return address may carry an authentication code in the bits that no address uses. libdw takes their mask so.
  const Dwarf_Word signature_bits = 0x007f000000000000;
  dwfl_thread_state_registers(thread, -2, 1, &signature_bits);
#endif
  return dwfl_thread_state_registers(thread, 0, static_cast<unsigned>(start.registers.size()), start.registers.data());
}

int visit_frame(Dwfl_Frame* frame, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  CallStep step;
  dwfl_frame_pc(frame, &step.address, nullptr);
  for (const auto& [address, word] : walk.words) {
    if (word == step.address) step.slot = address;
  }
  walk.words.clear();

  // To answer this, libdw unwinds the next frame.
  bool was_interrupted = false;
  dwfl_frame_pc(frame, &step.address, &was_interrupted);
  if (!was_interrupted) --step.address;
  walk.last_address = step.address;
  return walk.visit(step) ? DWARF_CB_OK : DWARF_CB_ABORT;
}

}  // namespace

struct Unwinder::State {
  /// By the address and the number of each file.
  std::map<std::pair<std::uint64_t, std::uint32_t>, CodeSource> sources;
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session{nullptr, dwfl_end};
  Walk* walk = nullptr;
};

Unwinder::Unwinder(const AddressSpace& space) : state_(std::make_shared<State>()) {
  static constexpr Dwfl_Callbacks file_callbacks{.find_elf = open_code, .find_debuginfo = find_no_debug_file};
  static constexpr Dwfl_Thread_Callbacks thread_callbacks{
      .next_thread = [](Dwfl* /*session*/, void* /*walk*/, void** /*out*/) { return pid_t{0}; },
      .get_thread =
          [](Dwfl* /*session*/, pid_t /*thread*/, void* walk, void** out) {
            *out = walk;
            return true;
          },
      .memory_read = read_word,
      .set_initial_registers = give_registers};
  state_->session.reset(dwfl_begin(&file_callbacks));
  renew(space);
  // Left to itself, libdw would take the kind of processor from a module that may be unloaded.
  Dwarf_Addr bias = 0;
  Elf* model = nullptr;
  for (const auto& [place, source] : state_->sources) {
    if (model == nullptr) model = dwfl_module_getelf(dwfl_addrmodule(state_->session.get(), place.first), &bias);
  }
  dwfl_attach_state(state_->session.get(), model, space.thread(), &thread_callbacks, static_cast<void*>(&state_->walk));
}

/// libdw keeps the tables of each module that is reported again under the same name, at the same place.
void Unwinder::renew(const AddressSpace& space) {
  decltype(State::sources) sources;
  for (const AddressSpace::Area& area : space.areas()) {
    const auto& [mapping, file] = area;
    if (mapping.file != "[vdso]" && !mapping.file.starts_with('/')) continue;
    sources.insert(state_->sources.extract({mapping.base, file}));
    CodeSource& source = sources[{mapping.base, file}];
    source.end = mapping.end;
    source.file = file;
    if (source.path.empty()) source.path = space.readable_path(area).string();
    if (mapping.file == "[vdso]" && source.image.empty())
      source.image = space.code_at(mapping.start, mapping.end - mapping.start);
  }
  Dwfl* session = state_->session.get();
  dwfl_report_begin(session);
  for (auto& [place, source] : sources) {
    void** slot = nullptr;
    dwfl_module_info(dwfl_report_module(session, std::to_string(place.second).c_str(), place.first, source.end), &slot,
                     nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    if (slot != nullptr) *slot = &source;
  }
  dwfl_report_end(session, nullptr, nullptr);
  state_->sources = std::move(sources);
}

bool Unwinder::walk(const host::Tick& start, StackMemory& memory, const std::function<bool(const CallStep&)>& visit) {
  Walk walk{start, memory, visit};
  state_->walk = &walk;
  // The outermost frame's table says that it has no return address. libdw also stops at one that is zero or unreadable.
  const bool ended = dwfl_getthread_frames(state_->session.get(), start.thread, visit_frame, &walk) == 0;
  state_->walk = nullptr;
  return ended && walk.words.empty() && has_table_for(walk.last_address);
}

bool Unwinder::has_table_for(std::uint64_t address) {
  Dwfl_Module* module = dwfl_addrmodule(state_->session.get(), address);
  for (const auto table_of : {dwfl_module_eh_cfi, dwfl_module_dwarf_cfi}) {
    Dwarf_Addr bias = 0;
    Dwarf_CFI* table = table_of(module, &bias);
    Dwarf_Frame* rules = nullptr;
    if (table == nullptr || dwarf_cfi_addrframe(table, address - bias, &rules) != 0) continue;
    const std::unique_ptr<Dwarf_Frame, void (*)(void*)> owned(rules, std::free);
    return true;
  }
  return false;
}

}  // namespace fprofdoctor::record

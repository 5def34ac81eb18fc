// dbghelp gets the tables and the memory from here. So it loads no symbols, and never asks a server for them.
#include "record/unwinder.hpp"

#include <windows.h>
// It needs the one above.
#include <dbghelp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "host/windows/win32.hpp"

namespace fprofdoctor::record {

/// The code and the unwind tables of a process, read when they are first needed.
class LoadedImages {
 public:
  explicit LoadedImages(const AddressSpace& space) : space_(space), process_(host::process_of_thread(space.thread())) {}

  [[nodiscard]] std::uint64_t base_at(std::uint64_t address) const {
    const AddressSpace::Area* area = space_.area_at(address);
    return area == nullptr ? 0 : area->mapping.base;
  }

  RUNTIME_FUNCTION* entry_for(std::uint64_t address) {
    const std::uint64_t base = base_at(address);
    if (base == 0) return nullptr;
    const auto [table, is_new] = tables_.try_emplace(base);
    if (is_new) table->second = read_table(base);
    const auto entry = std::ranges::partition_point(
        table->second, [&](const RUNTIME_FUNCTION& each) { return each.EndAddress <= address - base; });
    return entry != table->second.end() && entry->BeginAddress <= address - base ? &*entry : nullptr;
  }

  std::optional<char> byte_at(std::uint64_t address) {
    const auto [page, is_new] = pages_.try_emplace(address / page_size);
    if (is_new) page->second = host::read_memory(process_, page->first * page_size, page_size);
    return page->second.size() == page_size ? std::optional(page->second[address % page_size]) : std::nullopt;
  }

 private:
  static constexpr std::uint64_t page_size = 4096;

  [[nodiscard]] std::vector<RUNTIME_FUNCTION> read_table(std::uint64_t base) const {
    const std::string first_page = host::read_memory(process_, base, page_size);
    const ByteView header{first_page};
    const std::uint64_t optional = header.u32(0x3c) + offsetof(IMAGE_NT_HEADERS64, OptionalHeader);
    if (header.u16(optional) != IMAGE_NT_OPTIONAL_HDR64_MAGIC) return {};
    const std::uint64_t directory = optional + offsetof(IMAGE_OPTIONAL_HEADER64, DataDirectory) +
                                    IMAGE_DIRECTORY_ENTRY_EXCEPTION * sizeof(IMAGE_DATA_DIRECTORY);
    const std::string bytes = host::read_memory(process_, base + header.u32(directory), header.u32(directory + 4));
    std::vector<RUNTIME_FUNCTION> table(bytes.size() / sizeof(RUNTIME_FUNCTION));
    std::memcpy(table.data(), bytes.data(), table.size() * sizeof(RUNTIME_FUNCTION));
    return table;
  }

  const AddressSpace& space_;
  int process_;
  std::map<std::uint64_t, std::vector<RUNTIME_FUNCTION>> tables_;
  std::map<std::uint64_t, std::string> pages_;
};

namespace {

/// It stands in for the handle of the process.
struct Walk {
  LoadedImages& images;
  StackMemory& stack;

  std::optional<char> byte_at(std::uint64_t address) {
    if (images.base_at(address) != 0) return images.byte_at(address);
    const std::optional<std::uint64_t> word = stack.word_at(address / 8 * 8);
    return word ? std::optional(static_cast<char>(*word >> (address % 8 * 8))) : std::nullopt;
  }
};

BOOL CALLBACK read_bytes(HANDLE walk, DWORD64 address, void* buffer, DWORD size, DWORD* read) {
  DWORD done = 0;
  for (std::optional<char> byte; done < size && (byte = static_cast<Walk*>(walk)->byte_at(address + done)); ++done)
    static_cast<char*>(buffer)[done] = *byte;
  if (read != nullptr) *read = done;
  return done == size ? TRUE : FALSE;
}

void* CALLBACK find_entry(HANDLE walk, DWORD64 address) { return static_cast<Walk*>(walk)->images.entry_for(address); }
DWORD64 CALLBACK find_base(HANDLE walk, DWORD64 address) { return static_cast<Walk*>(walk)->images.base_at(address); }

bool starts_threads(std::uint64_t routine) {
  static const std::array starts{host::system_address("RtlUserThreadStart"),
                                 host::system_address("LdrInitializeThunk")};
  return std::ranges::count(starts, routine) > 0;
}

CONTEXT context_of(const host::Tick& tick) {
  CONTEXT at{.ContextFlags = CONTEXT_CONTROL};
  at.ContextFlags |= CONTEXT_INTEGER;
  auto value = tick.registers.begin();
  for (DWORD64* each : {&at.Rax, &at.Rdx, &at.Rcx, &at.Rbx, &at.Rsi, &at.Rdi, &at.Rbp, &at.Rsp, &at.R8, &at.R9, &at.R10,
                        &at.R11, &at.R12, &at.R13, &at.R14, &at.R15, &at.Rip})
    *each = *value++;
  return at;
}

}  // namespace

struct Unwinder::State {
  LoadedImages images;
};

Unwinder::Unwinder(const AddressSpace& space) : state_(std::make_shared<State>(State{LoadedImages(space)})) {}

void Unwinder::renew(const AddressSpace& space) { *this = Unwinder(space); }

bool Unwinder::walk(const host::Tick& start, StackMemory& memory, const std::function<bool(const CallStep&)>& visit) {
  // 32-bit code has no tables, and its frame pointers may skip a caller.
  if (!visit({start.address}) || start.word_size != 8) return false;
  Walk walk{state_->images, memory};
  CONTEXT context = context_of(start);
  STACKFRAME64 frame{.AddrPC = {context.Rip, 0, AddrModeFlat},
                     .AddrFrame = {context.Rbp, 0, AddrModeFlat},
                     .AddrStack = {context.Rsp, 0, AddrModeFlat}};
  const auto next = [&] {
    return StackWalk64(IMAGE_FILE_MACHINE_AMD64, &walk, nullptr, &frame, &context, read_bytes, find_entry, find_base,
                       nullptr) != 0;
  };
  // The first call gives the frame that it starts from.
  if (!next()) return false;
  for (std::uint64_t here = start.address; has_table_for(here); here = frame.AddrPC.Offset - 1) {
    const std::uint64_t below = frame.AddrStack.Offset;
    if (starts_threads(walk.images.base_at(here) + walk.images.entry_for(here)->BeginAddress)) return true;
    if (!next() || frame.AddrStack.Offset <= below || !visit({frame.AddrPC.Offset - 1, frame.AddrStack.Offset - 8}))
      return false;
  }
  return false;
}

bool Unwinder::has_table_for(std::uint64_t address) { return state_->images.entry_for(address) != nullptr; }

}  // namespace fprofdoctor::record

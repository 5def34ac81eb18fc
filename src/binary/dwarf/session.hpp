// Owning wrappers for libdwarf's handles. An error reads as an absent value.
#pragma once

#include <dwarf.h>
#include <libdwarf.h>

#include <functional>

#include "binary/image.hpp"

namespace fprofdoctor::binary {

class Die {
 public:
  Die(Dwarf_Debug debug, Dwarf_Die die) : debug_(debug), die_(die, dwarf_dealloc_die) {}

  explicit operator bool() const { return die_ != nullptr; }
  [[nodiscard]] Dwarf_Die handle() const { return die_.get(); }

  [[nodiscard]] Die child() const;
  [[nodiscard]] Die sibling() const;
  [[nodiscard]] Dwarf_Half tag() const;
  [[nodiscard]] std::uint64_t offset() const;

  [[nodiscard]] bool has(Dwarf_Half attribute) const;
  [[nodiscard]] std::string text(Dwarf_Half attribute) const;
  [[nodiscard]] std::optional<std::uint64_t> number(Dwarf_Half attribute) const;
  [[nodiscard]] std::optional<std::uint64_t> reference(Dwarf_Half attribute) const;
  /// The code that it covers, without what the linker discarded.
  [[nodiscard]] std::vector<Range> ranges(const Image& image, Address unit_base) const;
  [[nodiscard]] Address low_address() const;

  /// A unit's files, indexed as DW_AT_decl_file and the line table count them.
  [[nodiscard]] Strings source_files() const;

 private:
  using Attribute = std::unique_ptr<Dwarf_Attribute_s, void (*)(Dwarf_Attribute)>;
  [[nodiscard]] Attribute attribute(Dwarf_Half name) const;
  [[nodiscard]] Dwarf_Half version() const;
  [[nodiscard]] std::vector<Range> range_list(const Attribute& attribute, Address unit_base) const;

  Dwarf_Debug debug_;
  std::unique_ptr<Dwarf_Die_s, void (*)(Dwarf_Die)> die_;
};

struct UnitEntry {
  std::size_t index;  ///< As in DebugInfo::units.
  Die die;
  std::uint64_t shapes_offset;
  std::uint64_t signature;
};

class DwarfSession {
 public:
  explicit DwarfSession(const Path& file, unsigned slice = 0);
  DwarfSession(const DwarfSession&) = delete;
  DwarfSession& operator=(const DwarfSession&) = delete;
  ~DwarfSession();

  /// Null if the file has no debug information.
  [[nodiscard]] Dwarf_Debug handle() const { return debug_; }
  void for_each_unit(const std::function<void(const UnitEntry& unit)>& visit) const;
  /// Looks only at the unit's small table of entry shapes, and not at its entries.
  [[nodiscard]] bool may_contain(const UnitEntry& unit, Dwarf_Half wanted) const;

 private:
  Dwarf_Debug debug_ = nullptr;
};

}  // namespace fprofdoctor::binary

#pragma once

#include <unordered_map>

#include "base/address_index.hpp"
#include "binary/image.hpp"
#include "gprof/flat_table.hpp"

namespace fprofdoctor::gprof {

/// The symbols that gprof works with. Each runs up to the next: gprof ignores sizes.
class GprofSymbols {
 public:
  /// `listing` is what the real gprof printed with -z. It overrules the model for the names that are in doubt.
  explicit GprofSymbols(const binary::Image& image, const FlatTable* listing = nullptr);

  [[nodiscard]] std::size_t size() const { return symbols_.size(); }
  [[nodiscard]] const binary::Symbol& operator[](std::size_t index) const { return *symbols_[index]; }
  [[nodiscard]] Address address(std::size_t index) const { return addresses_[index]; }
  /// As gprof prints it.
  [[nodiscard]] std::string_view name(std::size_t index) const { return image_->without_prefix(symbols_[index]->name); }

  [[nodiscard]] std::optional<std::size_t> covering(Address address) const;
  /// The symbol that gets a call recorded at this address.
  [[nodiscard]] std::optional<std::size_t> callee_at(Address address) const;
  /// gprof leaves the hooks' own time out of its report.
  [[nodiscard]] bool is_hidden(std::size_t index) const;

 private:
  const binary::Image* image_;
  std::vector<const binary::Symbol*> symbols_;
  AddressIndex addresses_;
  std::vector<bool> is_function_;
  Address text_end_ = 0;
};

/// gprof's test of a local symbol's name, which depends on the strings after it in the table.
class LocalNameRule {
 public:
  explicit LocalNameRule(std::string_view strings) : strings_(strings) {}

  /// For the name that starts there.
  bool keeps(std::size_t start);

 private:
  std::string_view strings_;
  /// A run of contained procedures shares one verdict, and is walked once.
  std::unordered_map<std::size_t, bool> verdicts_;
};

}  // namespace fprofdoctor::gprof

#pragma once

#include <map>

#include "profile/table.hpp"

namespace fprofdoctor::profile {

/// Says in which row of a table each function and each inlined copy stands. A row is made when it is first asked for.
class Rows {
 public:
  enum class Pieces : std::uint8_t { apart, folded };
  using Row = std::size_t;

  Rows(const Profile& profile, bool with_inlined, Pieces pieces);

  Row of_function(std::optional<Profile::Index> function) { return row_for(function, ""); }
  Row of_location(const Profile::Location& location);
  /// Innermost first. An inlined copy is followed by its host, and no row follows itself.
  std::vector<Row> of_stack(const std::vector<Profile::Index>& stack);

  [[nodiscard]] bool are_folded() const { return !leaders_.empty(); }
  ProfileTable::Function& operator[](Row row) { return rows_[row]; }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  std::vector<ProfileTable::Function> take() && { return std::move(rows_); }

 private:
  Row row_for(std::optional<Profile::Index> index, std::string_view inlined);

  const Profile& profile_;
  bool with_inlined_;
  /// For each of the user's functions, the one in whose row it stands.
  std::map<Profile::Index, Profile::Index> leaders_;
  std::map<std::pair<std::optional<Profile::Index>, std::string_view>, Row> numbers_;
  std::vector<ProfileTable::Function> rows_;
};

}  // namespace fprofdoctor::profile

// Under `use mpi`, gfortran gives a call whose arguments are all variables, as MPI_Waitall's often are, the line of the
// block around it.
#pragma once

#include <map>

#include "binary/module.hpp"

namespace fprofdoctor::record {

class MpiCallLines {
 public:
  /// The line that makes this row's call, as far as the source tells. Otherwise the row's own.
  std::uint32_t line_of(const binary::Module& module, const binary::LineTable::Row& row, std::string_view callee);

 private:
  std::map<std::string, std::string> sources_;  ///< In lower case.
};

}  // namespace fprofdoctor::record

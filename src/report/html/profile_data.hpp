#pragma once

#include "profile/survey.hpp"

namespace fprofdoctor::report::html {

struct ProfileData {
  std::string json;  ///< assets/model.js has its types.
  Strings left_out;  ///< To keep the page small.
  bool has_source = false;
};

/// The rows that a page lists, by their time with callees.
std::vector<const profile::ProfileTable::Function*> rows_of(const profile::Survey& survey);
ProfileData data_of(const profile::Survey& survey);

}  // namespace fprofdoctor::report::html

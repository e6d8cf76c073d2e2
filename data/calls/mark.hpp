// The modifications that callers report, and their names in each format.
#pragma once

#include <string_view>

namespace sixma {

struct Modification {
  std::string_view name;
  char base = 'A';
  std::string_view gff_type;
  std::string_view sam_code;  // The SAM tags specification has a letter for some, and a ChEBI number for all.
  std::string_view chebi;

  bool operator==(const Modification&) const = default;
};

inline constexpr Modification kMarks[] = {{"6mA", 'A', "m6A", "a", "28871"},
                                          {"4mC", 'C', "m4C", "21839", "21839"},
                                          {"5mC", 'C', "m5C", "m", "27551"},
                                          {"5hmC", 'C', "hm5C", "h", "76792"}};

}  // namespace sixma

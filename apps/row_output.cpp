#include "apps/row_output.hpp"

#include <unistd.h>

namespace sixma {

Progress& begin_rows(const std::string& path, Console& console) {
  static Progress silent;
  console.begin();
  return path == "-" && isatty(STDOUT_FILENO) != 0 ? silent : console;
}

}  // namespace sixma

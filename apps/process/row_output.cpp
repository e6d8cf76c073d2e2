#include "apps/process/row_output.hpp"

#include <unistd.h>

#include "model/predictor.hpp"

namespace sixma {

Progress& begin_rows(const std::string& path, Console& console) {
  static Progress silent;
  console.begin();
  return path == "-" && isatty(STDOUT_FILENO) != 0 ? silent : console;
}

double share_of_job(std::size_t records, std::size_t expected) {
  return expected == kManyWindows ? 0 : static_cast<double>(records) / static_cast<double>(expected);
}

void warn_of_na_rows(const Skipped& skipped, const WindowShape& shape, Progress& progress) {
  if (skipped.total() > 0) progress.warn(skipped.describe(shape) + "; their rows say NA");
}

}  // namespace sixma

// The -o of the commands that stream rows.
#pragma once

#include <string>

#include "apps/process/console.hpp"
#include "data/dataset.hpp"

namespace sixma {

// Restarts the clock, once the model is ready. Rows that go to a terminal get no bar, which would erase them.
Progress& begin_rows(const std::string& path, Console& console);

// For Progress::advance: nothing if the job's size is unknown.
double share_of_job(std::size_t records, std::size_t expected);

void warn_of_na_rows(const Skipped& skipped, const WindowShape& shape, Progress& progress);

}  // namespace sixma

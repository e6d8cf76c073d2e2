// The -o of the commands that stream rows.
#pragma once

#include <string>

#include "apps/console.hpp"

namespace sixma {

// Restarts the clock, once the model is ready. Rows that go to a terminal get no bar, which would erase them.
Progress& begin_rows(const std::string& path, Console& console);

}  // namespace sixma

#pragma once

#include "apps/command.hpp"
#include "model/classical/options.hpp"

namespace sixma {

void declare_classical_options(CommandLine& line, ClassicalOptions& options);

}  // namespace sixma

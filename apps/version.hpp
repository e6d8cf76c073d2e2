#pragma once

#include <string>

namespace sixma {

// Such as "sixma 0.1.0".
std::string version();

}  // namespace sixma

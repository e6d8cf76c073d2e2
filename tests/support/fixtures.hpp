// Files that released versions of sixma wrote. They are never made again.
#pragma once

#include <string>
#include <string_view>

namespace sixma {

std::string fixture(std::string_view name);

}  // namespace sixma

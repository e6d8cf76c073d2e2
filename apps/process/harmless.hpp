#pragma once

#include <algorithm>
#include <string>

namespace sixma {

// Without the control characters by which text that is quoted from a file could drive the terminal.
inline std::string harmless(std::string message) {
  std::ranges::replace_if(
      message, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, ' ');
  return message;
}

}  // namespace sixma

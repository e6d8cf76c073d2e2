#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace sixma {

// With spaces for the control characters by which text from a file could drive the terminal, but for `kept`.
inline std::string harmless(std::string text, std::string_view kept = "") {
  const auto is_control = [kept](char letter) {
    return static_cast<unsigned char>(letter) < ' ' && kept.find(letter) == std::string_view::npos;
  };
  std::ranges::replace_if(text, is_control, ' ');
  return text;
}

// A message keeps its own lines and tabs.
inline std::string harmless_message(std::string message) { return harmless(std::move(message), "\n\t"); }

}  // namespace sixma

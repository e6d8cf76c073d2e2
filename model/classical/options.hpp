#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sixma {

inline bool is_classical(const std::string& architecture) {
  return architecture == "ricepred" || architecture == "markov" || architecture == "i6ma-pred";
}

// Their options, as typed.
struct ClassicalOptions {
  std::vector<std::string> descriptors{};
  std::optional<int> crop{};
  std::optional<std::string> select{};
  std::optional<std::string> selector{};
  std::optional<std::string> scale{};
  std::optional<std::string> classifier{};
  std::optional<double> cost{};
  std::optional<std::string> gamma{};  // A number, "auto" or "variance".
  bool grid = false;

  // Throws UsageError for an option that `architecture` does not take, or two that conflict.
  void check(const std::string& architecture) const;
  int crop_for(const std::string& architecture, int window_length) const;
};

}  // namespace sixma

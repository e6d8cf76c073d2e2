#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "apps/command.hpp"
#include "model/model_file.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// The options of every command that fits models.
struct TrainingArguments {
  TrainingOptions options;
  std::uint64_t seed = 1;
  std::string init;
  Card init_card;

  void declare(CommandLine& line);
  // Opens the files that the options name. Returns the window shape that the data must have, if any.
  std::optional<WindowShape> open();
  // The options that Learner::recipe does not know.
  std::string words() const;
};

}  // namespace sixma

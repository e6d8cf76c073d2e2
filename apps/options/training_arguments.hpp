#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "apps/command.hpp"
#include "apps/options/data_arguments.hpp"
#include "model/model_file.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// The options of every command that fits models.
struct TrainingArguments {
  TrainingOptions options;
  std::uint64_t seed = 1;
  std::string init;
  Card init_card;
  std::string ensemble = "1";
  std::optional<std::string> ratio;
  std::optional<std::string> properties;
  std::vector<std::string> exclude;

  void declare(CommandLine& line);
  // Every file that is read, the data's included.
  std::vector<std::string> paths(const DataArguments& data) const;
  // Completes `options` from the other arguments and their files, and reads the data less what is excluded.
  Dataset read(const DataArguments& data, Progress& progress);
  // About what one fit to `rows` windows costs, for Runtime::start. Only networks train on a GPU.
  std::size_t work(std::size_t rows) const {
    return is_classical(options.architecture) ? 0 : 60 * rows * options.seeds;
  }
  // The options that Learner::recipe does not know.
  std::string words() const;
  // What decides the result of fitting `recipe` to `data`, by content and not by file name.
  Facts identify(const std::string& command, const Dataset& data, const std::string& recipe,
                 Scorer scorer) const;
};

}  // namespace sixma

// The options that say where a job runs, and what they open.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "apps/command.hpp"
#include "apps/process/console.hpp"
#include "apps/process/launch.hpp"
#include "model/model.hpp"

namespace sixma {

struct RuntimeOptions {
  std::string device = "auto";
  std::optional<int> threads;
  Precision precision = Precision::kMixed;
  Scorer scorer = Scorer::kAuto;
  bool quiet = false;

  void declare(CommandLine& line);
  // Just --threads and --quiet, for a job that runs no model.
  void declare_cpu(CommandLine& line);
};

// Make it first, so that a bad --device fails before any file is read. It must outlive predictors and
// learners.
class Runtime {
 public:
  explicit Runtime(const RuntimeOptions& options);

  Console& console() { return console_; }
  // Settles --device auto for a job that costs as much as scoring `work` windows, and says what it chose.
  Compute start(std::size_t work);

 private:
  RuntimeOptions options_;
  Console console_;
  NodeShare node_;
  std::unique_ptr<Backend> gpu_;
};

void add_model_option(CommandLine& line, std::string& model);
void add_quiet_option(CommandLine& line, bool& quiet);

}  // namespace sixma

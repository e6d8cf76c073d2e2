#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apps/command.hpp"
#include "apps/process/console.hpp"
#include "apps/report/model_card.hpp"
#include "apps/report/table.hpp"
#include "apps/version.hpp"
#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "model/cnn/self_test.hpp"

namespace sixma {
namespace {

// Returns whether every path passed.
bool add_device(const std::string& option, Backend& backend, Facts& facts) {
  facts.emplace_back(option, backend.name());
  for (const auto& [library, release] : backend.libraries()) facts.emplace_back("  " + library, release);
  bool passed = true;
  for (const PathResult& result : self_test(backend)) {
    facts.emplace_back("  " + result.path,
                       fmt::format("{} (error {:.1e})", result.passed() ? "ok" : "FAILED", result.error));
    passed = passed && result.passed();
  }
  return passed;
}

void show_machine() {
  Facts facts{{"version", version()},
              {"bundled models", fmt::to_string(fmt::join(bundled_model_names(), ", "))},
              {"threads", fmt::to_string(thread_count())}};
  bool passed = add_device("cpu", cpu_backend(), facts);
  for (int ordinal = 0;; ++ordinal) {
    std::unique_ptr<Backend> gpu;
    try {
      gpu = open_cuda_backend(ordinal);
    } catch (const std::runtime_error& error) {
      if (ordinal == 0) facts.emplace_back("cuda", fmt::format("none: {}", error.what()));
      break;
    }
    passed = add_device(fmt::format("cuda:{}", ordinal), *gpu, facts) && passed;
  }
  print(aligned(facts));
  if (!passed) throw std::runtime_error("a self-test failed");
}

class Info final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("model", model_, "A bundled model or a model file").shown_as("NAME|FILE");
  }

  void run() override {
    if (model_.empty()) return show_machine();
    print(card_text(open_model(model_)));
  }

 private:
  std::string model_;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<Info>(); }

}  // namespace sixma

#include <fmt/format.h>

#include "apps/options/data_arguments.hpp"
#include "apps/options/runtime.hpp"
#include "apps/report/result_files.hpp"
#include "model/model_file.hpp"

namespace sixma {
namespace {

class Evaluate final : public Command {
 public:
  void declare(CommandLine& line) override {
    add_model_option(line, model_);
    data_.declare(line);
    results_.declare(line);
    results_.declare_scores(line);
    runtime_.declare(line);
  }

  void run() override {
    Runtime runtime(runtime_);
    std::vector<std::string> inputs = data_.paths();
    inputs.push_back(model_);
    ResultFiles files(results_, inputs);
    const StoredModel stored = open_model(model_);
    const Dataset data = data_.read(stored.model->shape(), runtime.console());

    const Compute compute = runtime.start(data.size());
    const Tests tests = test_model(*stored.model, stored.card.sketch, compute, data.windows);
    Facts facts{{"model", fmt::format("{} ({})", model_, stored.model->architecture())}};
    for (const auto& [name, value] : stored.card.provenance) facts.emplace_back("model: " + name, value);
    files.write("Evaluation of " + file_word(model_), data, tests, evaluate(data, tests), std::nullopt,
                provenance_of(facts, &compute.backend), runtime.console());
  }

 private:
  std::string model_;
  DataArguments data_;
  ResultPaths results_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> evaluate_command() { return std::make_unique<Evaluate>(); }

}  // namespace sixma

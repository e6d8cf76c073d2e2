#include <fmt/core.h>

#include <algorithm>

#include "apps/data_arguments.hpp"
#include "apps/report/result_files.hpp"
#include "apps/runtime.hpp"
#include "apps/training_arguments.hpp"
#include "data/text.hpp"
#include "model/architectures.hpp"
#include "model/evaluation/cross_validation.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

Assessment baseline(const Dataset& data, const FoldPlan& plan, const Compute& compute) {
  Progress silent;
  const Compute quiet{compute.backend, silent};
  const auto markov = make_learner({.architecture = "markov"}, data, quiet);
  return assess_folds(data, plan, run_folds(*markov, data, plan, quiet));
}

class CrossValidate final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("--folds", folds_, "How many, or loo for the jackknife").shown_as("N|loo");
    line.choice<SplitKind>(
        "--split", split_,
        {{"grouped", SplitKind::kGrouped}, {"random", SplitKind::kRandom}, {"ordered", SplitKind::kOrdered}},
        "grouped keeps windows that share a 20-mer in one fold");
    line.add("--repeats", repeats_, "Times to run it, on new folds").range(1, 1000);
    data_.declare(line);
    results_.declare(line);
    results_.declare_scores(line);
    training_.declare(line);
    runtime_.declare(line);
  }

  void run() override {
    const FoldOptions options{fold_count(), static_cast<std::uint32_t>(repeats_), split_, training_.seed};
    Runtime runtime(runtime_);
    ResultFiles files(results_, training_.paths(data_));
    const Dataset data = training_.read(data_, runtime.console());
    const FoldPlan plan(data, options);
    if (const auto warning = plan.imbalance()) runtime.console().warn(*warning);

    const Compute compute = runtime.start(training_.work(data.size()) * plan.fits());
    const auto learner = make_learner(training_.options, data, compute);
    const std::string recipe = learner->recipe(plan.split(0).train.size()) + " " + training_.words();
    runtime.console().note(
        fmt::format("{} windows, {}: {}", with_commas(data.size()), plan.describe(), recipe));
    const std::vector<FoldResult> results = run_folds(*learner, data, plan, compute);

    const Tests tests = pool_folds(data, plan, results, training_.init_card.sketch);
    Evaluation evaluation = evaluate_folds(data, plan, results, tests);
    evaluation.baseline = baseline(data, plan, compute);
    const Facts facts{
        {"folds", plan.describe()}, {"recipe", recipe}, {"seed", std::to_string(training_.seed)}};
    files.write(fmt::format("Cross-validation of {}: {}", training_.options.architecture, plan.describe()),
                data, tests, evaluation,
                CvDesign{recipe, plan.describe(), plan.fingerprint(), plan.repeats()},
                provenance_of(facts, &compute.backend), runtime.console());
  }

 private:
  std::uint32_t fold_count() const {
    if (lower_case(folds_) == "loo") return kLeaveOneOut;
    const std::uint32_t count = parse_number<std::uint32_t>(folds_).value_or(0);
    if (count < 2)
      throw UsageError(fmt::format("--folds: {} is neither loo nor a whole number from 2", excerpt(folds_)));
    return count;
  }

  std::string folds_ = "5";
  SplitKind split_ = SplitKind::kGrouped;
  int repeats_ = 1;
  DataArguments data_;
  ResultPaths results_;
  TrainingArguments training_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> cv_command() { return std::make_unique<CrossValidate>(); }

}  // namespace sixma

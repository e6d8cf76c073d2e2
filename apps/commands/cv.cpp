#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/options/data_arguments.hpp"
#include "apps/options/output_name.hpp"
#include "apps/options/runtime.hpp"
#include "apps/options/training_arguments.hpp"
#include "apps/process/checkpoint_keeper.hpp"
#include "apps/report/result_files.hpp"
#include "data/io/text.hpp"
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
    checkpoint_.declare(line);
    line.section("Job arrays");
    const Option shard =
        line.add("--shard", shard_, "Fit part I of N of the folds, from 0, and save them as -o for --merge")
            .shown_as("I/N");
    line.add("--merge", parts_, "Report on these parts instead of fitting; give the same data and options")
        .shown_as("PART")
        .excludes(shard);
    runtime_.declare(line);
  }

  bool spreads() const override { return parts_.empty() && every_rank_can_read(inputs()); }

  void run() override {
    const FoldOptions options{fold_count(), static_cast<std::uint32_t>(repeats_), split_, training_.seed};
    const Shard shard = checked_shard();
    if (!parts_.empty()) runtime_.device = "cpu";  // The shards' command may name a GPU that is not here.
    Runtime runtime(runtime_);
    CheckpointKeeper keeper(checkpoint_, inputs(),
                            {results_.output, results_.json, results_.report, results_.scores},
                            runtime.console());
    std::optional<ResultFiles> files;
    std::optional<OutputFile> part;
    if (leads_launch() && shard_) part.emplace(results_.output.value_or(""), inputs());
    if (leads_launch() && !shard_) files.emplace(results_, inputs());
    const Dataset data = training_.read(data_, runtime.console());
    const FoldPlan plan(data, options);
    if (const auto warning = plan.imbalance()) runtime.console().warn(*warning);

    Compute compute = runtime.start(parts_.empty() ? training_.work(data.size()) * plan.fits() : 0);
    const auto learner = make_learner(training_.options, data, compute);
    const std::string recipe = learner->recipe(plan.split(0).train.size()) + " " + training_.words();
    runtime.console().note(
        fmt::format("{} windows, {}: {}", with_commas(data.size()), plan.describe(), recipe));
    Facts run = training_.identify("cv", data, learner->recipe(plan.split(0).train.size()), compute.scorer);
    run.emplace_back("folds", fmt::format("{}, {}", plan.describe(), plan.fingerprint()));
    // Shards with one checkpoint between them would overwrite each other's work.
    if (shard_) run.emplace_back("shard", fmt::format("{}/{}", shard.index, shard.count));
    Checkpoint parts(run);
    if (!parts_.empty()) read_parts(plan, parts);
    if (shard_) parts.devices = {compute.backend.name()};
    if (shard_ || !parts_.empty()) compute.checkpoint = &parts;
    keeper.start(run, compute);
    const std::vector<FoldResult> results = run_folds(*learner, data, plan, compute, shard);
    keeper.finish();

    if (shard_) compute.checkpoint->collect(compute.ranks);
    if (part) {
      part->write(compute.checkpoint->serialize());
      part->commit();
    }
    if (!files) return;

    const Tests tests = pool_folds(data, plan, results, training_.init_card.sketch);
    Evaluation evaluation = evaluate_folds(data, plan, results, tests);
    evaluation.baseline = baseline(data, plan, compute);
    Facts facts{{"folds", plan.describe()}, {"recipe", recipe}, {"seed", std::to_string(training_.seed)}};
    if (!parts_.empty()) facts.emplace_back("fitted on", fmt::to_string(fmt::join(parts.devices, ", ")));
    files->write(fmt::format("Cross-validation of {}: {}", training_.options.architecture, plan.describe()),
                 data, tests, evaluation,
                 CvDesign{recipe, plan.describe(), plan.fingerprint(), plan.repeats()},
                 provenance_of(facts, &compute.backend), runtime.console());
  }

 private:
  std::vector<std::string> inputs() const {
    std::vector<std::string> paths = training_.paths(data_);
    paths.insert(paths.end(), parts_.begin(), parts_.end());
    return paths;
  }

  Shard checked_shard() const {
    if (!parts_.empty() && checkpoint_.path)
      throw UsageError("--merge fits nothing, so it takes no --checkpoint");
    if (!shard_) return {};
    if (results_.json || results_.report || results_.scores)
      throw UsageError(
          "a shard has only some folds; give --json, --report and --scores to the run with --merge");
    if (results_.output.value_or("-") == "-" || is_compressed(results_.output.value_or("")))
      throw UsageError("--shard needs -o with a file for its folds that is not compressed, such as part0.cv");
    check_extension("-o", results_.output, OutputKind::kModel);
    return parse_shard(*shard_);
  }

  void read_parts(const FoldPlan& plan, Checkpoint& parts) const {
    for (const std::string& path : parts_)
      resume_from_file(parts, path, "--merge takes what cv --shard wrote for the same data and options");
    const std::vector<std::size_t> missing = missing_folds(plan, parts);
    if (missing.empty()) return;
    throw std::runtime_error(fmt::format(
        "the parts lack {} of the {} folds, such as fold {} (fold 1 is shard 0's); give --merge the part of "
        "every shard",
        missing.size(), plan.fits(), missing.front()));
  }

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
  CheckpointOptions checkpoint_;
  std::optional<std::string> shard_;
  std::vector<std::string> parts_;
  RuntimeOptions runtime_;
};

}  // namespace

std::unique_ptr<Command> cv_command() { return std::make_unique<CrossValidate>(); }

}  // namespace sixma

#include <algorithm>

#include "apps/options/runtime.hpp"
#include "apps/report/comparison.hpp"
#include "apps/report/result_files.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class Compare final : public Command {
 public:
  void declare(CommandLine& line) override {
    line.add("runs", runs_, "Files from cv --json; the first is tested against each other one")
        .required()
        .shown_as("FILE");
    std::vector<std::pair<std::string, std::string>> metrics;
    metrics.reserve(kMetricFields.size());
    for (const MetricField& field : kMetricFields) metrics.emplace_back(field.key, field.key);
    line.choice("--metric", metric_, metrics, "Default: mcc, or accuracy for a jackknife");
    line.add("--alpha", alpha_, "The p-value below which a lead is significant").range(1e-12, 0.5);
    results_.declare(line);
    add_quiet_option(line, quiet_);
  }

  void run() override {
    if (runs_.size() < 2) throw UsageError("compare needs two or more files from sixma cv --json");
    ResultFiles files(results_, runs_);
    std::vector<StoredRun> runs(runs_.size());
    std::ranges::transform(runs_, runs.begin(), read_run);
    const Contest contest = compare_runs(std::move(runs), metric_, alpha_);
    Console console(quiet_);
    for (const std::string& caution : contest.cautions) console.warn("caution: " + caution);
    files.write({to_text(contest), test_table(contest), to_json(contest.comparisons),
                 [&] { return comparison_page(contest, provenance_of({})); }});
  }

 private:
  std::vector<std::string> runs_;
  std::string metric_;
  double alpha_ = 0.05;
  ResultPaths results_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> compare_command() { return std::make_unique<Compare>(); }

}  // namespace sixma

#include "apps/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "apps/report/plot.hpp"
#include "apps/report/summary.hpp"

namespace sixma {
namespace {

const MetricField& field_named(std::string_view key) {
  return *std::ranges::find(kMetricFields, key, &MetricField::key);
}

bool every_fold_has(std::span<const StoredRun> runs, const MetricField& field) {
  return std::ranges::all_of(runs, [&](const StoredRun& run) {
    return std::ranges::all_of(run.folds,
                               [&](const Metrics& fold) { return (fold.*field.value).has_value(); });
  });
}

Comparison compare_pair(const StoredRun& first, const StoredRun& second, const MetricField& field) {
  std::vector<double> differences(first.folds.size());
  for (std::size_t i = 0; i < differences.size(); ++i)
    differences[i] = (first.folds[i].*field.value).value_or(0) - (second.folds[i].*field.value).value_or(0);
  const SignedRankTest test = signed_rank_test(differences);
  return {first.name,
          second.name,
          field.key,
          std::accumulate(differences.begin(), differences.end(), 0.0) / differences.size(),
          differences.size() - test.wins - test.losses,
          test};
}

std::vector<std::string> cautions_for(const Contest& contest) {
  std::vector<std::string> cautions;
  if (contest.runs.front().design.repeats > 1)
    cautions.emplace_back(
        "repeats test the same windows again, so their folds are not independent and the p-value is too "
        "small");
  for (const StoredRun& run : contest.runs)
    if (run.leaked > 0)
      cautions.push_back(fmt::format("{} tested {} windows that overlap its training data, which flatters it",
                                     run.name, run.leaked));
  return cautions;
}

std::string verdict(const Comparison& pair, double alpha) {
  const SignedRankTest& test = pair.test;
  const std::size_t untied = test.wins + test.losses;
  if (test.p_value < alpha)
    return fmt::format("{} is better than {} (p = {:.3g}, below {}).", pair.first, pair.second, test.p_value,
                       alpha);
  if (const double least = std::pow(0.5, untied); least >= alpha)
    return fmt::format(
        "{} and {} differ on {} folds, and so few can never be significant at {}: the least p-value is "
        "{:.3g}. It takes at least {} such folds.",
        pair.first, pair.second, untied, alpha, least, std::floor(-std::log2(alpha)) + 1);
  return fmt::format("{} is not shown to be better than {} (p = {:.3g}, not below {}).{}", pair.first,
                     pair.second, test.p_value, alpha,
                     pair.mean_difference < 0 ? " To test the other way, swap the files." : "");
}

Table pooled_table(const Contest& contest) {
  Table table{with_metric_titles({"run"})};
  for (const StoredRun& run : contest.runs) table.rows.push_back(with_metrics({run.name}, run.pooled));
  return table;
}

std::string describe_test(const Contest& contest) {
  const StoredRun& first = contest.runs.front();
  return fmt::format("One-tailed Wilcoxon signed-rank test of {}, on {}:", first.name, first.design.split);
}

}  // namespace

Contest compare_runs(std::vector<StoredRun> runs, std::string_view metric, double alpha) {
  const StoredRun& first = runs.front();
  for (const StoredRun& run : runs)
    if (run.design.fingerprint != first.design.fingerprint || run.folds.size() != first.folds.size())
      throw std::runtime_error(
          fmt::format("{} ({}) and {} ({}) were not tested on the same folds, so they cannot be paired; run "
                      "cv with the same data, --folds, --split, --repeats and --seed",
                      first.name, first.design.split, run.name, run.design.split));
  if (metric.empty()) metric = every_fold_has(runs, field_named("mcc")) ? "mcc" : "accuracy";
  const MetricField& field = field_named(metric);
  if (!every_fold_has(runs, field))
    throw std::runtime_error(
        fmt::format("some folds hold one class only and have no {}; use --metric accuracy", field.title));

  Contest contest{std::move(runs), alpha};
  for (const StoredRun& other : std::span(contest.runs).subspan(1))
    contest.comparisons.push_back(compare_pair(contest.runs.front(), other, field));
  contest.cautions = cautions_for(contest);
  return contest;
}

Table test_table(const Contest& contest) {
  const MetricField& field = field_named(contest.comparisons.front().metric);
  Table table{
      .header = {"against", fmt::format("mean {} lead", field.title), "wins", "ties", "losses", "W+", "p"}};
  for (const Comparison& pair : contest.comparisons)
    table.rows.push_back({pair.second, field.text(pair.mean_difference), fmt::to_string(pair.test.wins),
                          fmt::to_string(pair.ties), fmt::to_string(pair.test.losses),
                          fmt::to_string(pair.test.statistic),
                          fmt::format("{}{:.3g}", pair.test.exact ? "" : "about ", pair.test.p_value)});
  return table;
}

std::string to_text(const Contest& contest) {
  std::string text = fmt::format("{}\n{}\n{}\n", to_text(pooled_table(contest)), describe_test(contest),
                                 to_text(test_table(contest)));
  for (const Comparison& pair : contest.comparisons) text += verdict(pair, contest.alpha) + '\n';
  return text;
}

std::string comparison_page(const Contest& contest, const Provenance& provenance) {
  Page page("Comparison of cross-validations");
  for (const std::string& caution : contest.cautions) page.warning("Caution: " + caution + ".");
  page.heading("Pooled metrics");
  page.table(pooled_table(contest));
  page.heading("Paired test");
  page.paragraph(describe_test(contest));
  page.table(test_table(contest));
  for (const Comparison& pair : contest.comparisons) page.paragraph(verdict(pair, contest.alpha));

  const MetricField& field = field_named(contest.comparisons.front().metric);
  Plot roc = roc_plot();
  Plot by_fold{.title = fmt::format("{} by fold", field.title),
               .x = {.label = "fold", .low = 1, .whole_numbers = true},
               .y = {field.title}};
  Facts recipes;
  for (int colour = 0; const StoredRun& run : contest.runs) {
    const Mark mark = colour % 2 == 0 ? Mark::kLine : Mark::kDashes;
    roc.series.push_back(
        {fmt::format("{} (area {:.4f})", run.name, run.pooled.auroc.value_or(0)), run.roc, colour, mark});
    Series& series = by_fold.series.emplace_back(Series{run.name, {}, colour++, mark});
    for (const Metrics& fold : run.folds)
      series.points.push_back({series.points.size() + 1.0, (fold.*field.value).value_or(0)});
    recipes.emplace_back(run.name, run.design.recipe);
  }
  page.heading("Plots");
  page.figure(draw(std::move(roc)));
  if (contest.runs.front().folds.size() <= kMostFoldsShown) page.figure(draw(std::move(by_fold)));
  page.heading("Recipes");
  page.facts(recipes);
  add_provenance(page, provenance);
  return page.html();
}

}  // namespace sixma

#include "apps/report/evaluation_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/report/plot.hpp"
#include "apps/report/summary.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr int kModelColour = 0;
constexpr int kNegativeColour = 1;
constexpr int kUnseenColour = 2;
constexpr int kBaselineColour = 4;

std::string explain_columns(const Evaluation& evaluation) {
  std::string text =
      "A score above 0.5 is a positive call. Intervals cover the sampling of test windows, and count "
      "windows that share a 20-mer as one draw.";
  if (!evaluation.folds.empty()) text += " Metrics are pooled over the folds.";
  if (evaluation.baseline)
    text += " Markov is a first-order Markov model on the same folds: the baseline to beat.";
  return text;
}

Figure draw_curves(Plot plot, const Evaluation& evaluation, Curve Assessment::* curve,
                   std::optional<double> Metrics::* area) {
  if (evaluation.folds.size() <= kMostFoldsShown)
    for (const Assessment& fold : evaluation.folds)
      plot.series.push_back(
          {&fold == evaluation.folds.data() ? "each fold" : "", fold.*curve, kGrey, Mark::kThinLine});
  const auto add = [&](std::string_view name, const Assessment& assessment, int colour, Mark mark) {
    if (const std::optional<double>& value = assessment.metrics.*area)
      plot.series.push_back({fmt::format("{} (area {:.4f})", name, *value), assessment.*curve, colour, mark});
  };
  add("all", evaluation.all, kModelColour, Mark::kLine);
  if (evaluation.unseen) add("unseen", *evaluation.unseen, kUnseenColour, Mark::kDashes);
  if (evaluation.baseline) add("Markov", *evaluation.baseline, kBaselineColour, Mark::kDashes);
  return draw(std::move(plot));
}

bool has_class(const Metrics& metrics, int label) {
  return (label == 1 ? metrics.positives : metrics.n - metrics.positives) > 0;
}

Figure draw_distribution(std::string title, std::string quantity, const Distribution& distribution,
                         const Metrics& metrics) {
  Plot plot{.title = std::move(title), .x = {std::move(quantity), 0, 1}, .y = {"share of the class", 0}};
  for (const int label : {1, 0})
    if (has_class(metrics, label))
      plot.series.push_back(
          {label == 1 ? "positives" : "negatives", histogram_outline(distribution.shares[label], 0, 1),
           label == 1 ? kModelColour : kNegativeColour, label == 1 ? Mark::kArea : Mark::kLine});
  return draw(std::move(plot));
}

Figure draw_losses(std::span<const std::vector<float>> fits) {
  Plot plot{.title = fits.size() == 1 ? "Learning curve" : "Learning curves",
            .x = {.label = "epoch", .low = 1, .whole_numbers = true},
            .y = {"mean training loss"}};
  if (fits.size() > kMostFoldsShown)
    plot.caption = fmt::format("The first {} of {} fits.", kMostFoldsShown, fits.size());
  for (const std::vector<float>& losses : fits.first(std::min(fits.size(), kMostFoldsShown))) {
    Series series{.colour = kModelColour, .mark = fits.size() == 1 ? Mark::kLine : Mark::kThinLine};
    for (const float loss : losses) series.points.push_back({series.points.size() + 1.0, loss});
    plot.series.push_back(std::move(series));
  }
  return draw(std::move(plot));
}

void add_confidences(Page& page, std::span<const Distribution> confidences, const Metrics& metrics) {
  page.heading("Branch confidences");
  std::string text = "The share of each class with a low, medium or high confidence, in thirds of the range.";
  Table table{.header = {"branch", "class", "low", "medium", "high", "mean"}};
  if (confidences.front().weight) {
    text +=
        " Weight × mean is what the branch adds to the logit, so with a negative weight a high confidence "
        "argues against a site.";
    table.header.insert(table.header.end(), {"weight", "weight × mean"});
  }
  page.paragraph(text);
  for (const Distribution& confidence : confidences)
    for (const int label : {1, 0}) {
      if (!has_class(metrics, label)) continue;
      std::vector<std::string> row{confidence.name, label == 1 ? "positives" : "negatives"};
      for (const double share : confidence.thirds(label)) row.push_back(fmt::format("{:.1f}%", 100 * share));
      row.push_back(fmt::format("{:.3f}", confidence.means[label]));
      if (const std::optional<double> weight = confidence.weight)
        row.insert(row.end(), {fmt::format("{:+.2f}", *weight),
                               fmt::format("{:+.2f}", *weight * confidence.means[label])});
      table.rows.push_back(std::move(row));
    }
  page.table(table);
  for (const Distribution& confidence : confidences)
    page.figure(draw_distribution(confidence.name, "confidence", confidence, metrics));
}

Table fold_table(std::span<const Assessment> folds) {
  Table table{with_metric_titles({"fold", "windows"})};
  for (const Assessment& fold : folds)
    table.rows.push_back(
        with_metrics({std::to_string(table.rows.size() + 1), with_commas(fold.metrics.n)}, fold.metrics));
  return table;
}

void add_results(Page& page, const Evaluation& evaluation) {
  const Metrics& metrics = evaluation.all.metrics;
  if (const auto warning = leak_warning(evaluation)) page.warning("Leak: " + *warning + ".");
  page.heading("Metrics");
  page.table(metrics_table(evaluation));
  page.paragraph(explain_columns(evaluation));
  page.heading("Leak audit");
  page.facts(audit_facts(evaluation));

  page.heading("Plots");
  if (metrics.auroc) {
    page.figure(draw_curves(roc_plot(), evaluation, &Assessment::roc, &Metrics::auroc));
    page.figure(
        draw_curves({.title = "Precision and recall", .x = {"recall", 0, 1}, .y = {"precision", 0, 1}},
                    evaluation, &Assessment::precision_recall, &Metrics::auprc));
  }
  page.figure(draw_distribution("Scores", "score", evaluation.distributions.front(), metrics));
}

}  // namespace

std::string evaluation_page(std::string_view title, const Evaluation& evaluation,
                            const Provenance& provenance) {
  Page page(title);
  if (evaluation.all.metrics.n > 0)
    add_results(page, evaluation);
  else
    page.warning("No windows were held out, so there are no metrics. sixma cv measures a small data set.");
  if (!evaluation.epoch_losses.empty()) page.figure(draw_losses(evaluation.epoch_losses));
  if (!evaluation.folds.empty() && evaluation.folds.size() <= kMostFoldsShown) {
    page.heading("Folds");
    page.table(fold_table(evaluation.folds));
  }
  if (evaluation.distributions.size() > 1)
    add_confidences(page, std::span(evaluation.distributions).subspan(1), evaluation.all.metrics);
  add_provenance(page, provenance);
  return page.html();
}

}  // namespace sixma

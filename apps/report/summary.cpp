#include "apps/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/io/text.hpp"

namespace sixma {
namespace {

std::string count_of_tests(std::size_t count, const Evaluation& evaluation) {
  if (count == 0) return "0";
  return fmt::format("{} ({:.2f}%)", with_commas(count), 100.0 * count / evaluation.all.metrics.n);
}

// `cell` gives the text for a metric from its place in kMetricFields.
void add_column(Table& table, std::string title, auto cell) {
  table.header.push_back(std::move(title));
  for (auto& row : table.rows) row.emplace_back();
  for (std::size_t f = 0; f < kMetricFields.size(); ++f) table.rows[f].back() = cell(f);
}

void add_values(Table& table, std::string title, const Metrics& metrics) {
  add_column(table, std::move(title),
             [&](std::size_t f) { return kMetricFields[f].text(metrics.*kMetricFields[f].value); });
  table.rows[kMetricFields.size()].back() = std::to_string(metrics.positives);
  table.rows.back().back() = std::to_string(metrics.n - metrics.positives);
}

void add_intervals(Table& table, const Intervals& intervals) {
  add_column(table, "95% interval", [&](std::size_t f) -> std::string {
    const std::optional<Interval>& interval = intervals[f];
    if (!interval) return "NA";
    return fmt::format("{} to {}", kMetricFields[f].text(interval->low),
                       kMetricFields[f].text(interval->high));
  });
}

}  // namespace

Table metrics_table(const Evaluation& evaluation) {
  Table table{.header = {"metric"}};
  for (const MetricField& field : kMetricFields) table.rows.push_back({field.title});
  table.rows.push_back({"positives"});
  table.rows.push_back({"negatives"});

  add_values(table, evaluation.unseen ? "all" : "value", evaluation.all.metrics);
  add_intervals(table, evaluation.all.intervals);
  if (fold_spread(evaluation, kMetricFields[0]) && evaluation.folds.size() <= kMostFoldsShown)
    add_column(table, "fold SD", [&](std::size_t f) {
      return kMetricFields[f].text(fold_spread(evaluation, kMetricFields[f]));
    });
  // It is of all tests, so it must not pass for a rival of the unseen column.
  if (evaluation.baseline)
    add_values(table, evaluation.unseen ? "Markov (all)" : "Markov", evaluation.baseline->metrics);
  if (evaluation.unseen) {
    add_values(table, "unseen", evaluation.unseen->metrics);
    add_intervals(table, evaluation.unseen->intervals);
  }
  std::erase_if(table.rows, [](const auto& row) { return row[1] == "NA"; });
  return table;
}

std::vector<std::string> with_metric_titles(std::vector<std::string> first) {
  for (const MetricField& field : kMetricFields) first.emplace_back(field.title);
  return first;
}

std::vector<std::string> with_metrics(std::vector<std::string> first, const Metrics& metrics) {
  for (const MetricField& field : kMetricFields) first.push_back(field.text(metrics.*field.value));
  return first;
}

Facts audit_facts(const Evaluation& evaluation) {
  const Audit& audit = evaluation.audit;
  Facts facts{{"records skipped", with_commas(evaluation.skipped)},
              {"duplicate windows", with_commas(audit.duplicates)},
              {"sequences in both classes", with_commas(audit.in_both_classes)}};
  if (audit.in_training_folds)
    facts.emplace_back("overlap the training folds", count_of_tests(*audit.in_training_folds, evaluation));
  std::string seen = count_of_tests(audit.seen_by_model, evaluation);
  if (!audit.history_known)
    seen = (audit.seen_by_model == 0 ? "unknown" : "at least " + seen) +
           ": a Keras model has no record of its training windows";
  facts.emplace_back(audit.in_training_folds ? "seen in pre-training" : "seen in training", seen);
  return facts;
}

std::optional<std::string> leak_warning(const Evaluation& evaluation) {
  if (evaluation.audit.leaked == 0) return std::nullopt;
  if (!evaluation.unseen)
    return "every test window shares a 20-mer with the training data, so these metrics say nothing about new "
           "data";
  std::string warning = fmt::format(
      "{} of the test windows share a 20-mer with the training data; quote the \"unseen\" metrics, which "
      "leave them out",
      count_of_tests(evaluation.audit.leaked, evaluation));
  constexpr double kNotableShift = 2;
  const auto percent_positive = [](const Metrics& metrics) { return 100.0 * metrics.positives / metrics.n; };
  const double before = percent_positive(evaluation.all.metrics);
  const double after = percent_positive(evaluation.unseen->metrics);
  if (std::abs(after - before) > kNotableShift)
    warning += fmt::format(
        ". Those left are {:.0f}% positive, not {:.0f}%, which moves accuracy, MCC and auPRC: go by "
        "sensitivity, specificity and auROC",
        after, before);
  return warning;
}

std::string to_text(const Evaluation& evaluation) {
  return to_text(metrics_table(evaluation)) + '\n' + aligned(audit_facts(evaluation));
}

}  // namespace sixma

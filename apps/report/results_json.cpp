#include "apps/report/results_json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "data/io/line_reader.hpp"

namespace sixma {
namespace {

using Json = nlohmann::ordered_json;
// Keeping keys in order would take the square of their number in time.
using ReadJson = nlohmann::json;

// A run of the most fits has a third of each.
constexpr std::size_t kLargestFile = std::size_t{1} << 26;
constexpr std::size_t kMostValues = 3'000'000;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }

Json metrics_json(const Metrics& metrics, std::size_t skipped = 0) {
  Json json{{"n", metrics.n}, {"skipped", skipped}};
  for (const MetricField& field : kMetricFields) json[field.key] = or_null(metrics.*field.value);
  json["positives"] = metrics.positives;
  return json;
}

Json assessment_json(const Assessment& assessment, std::size_t skipped = 0) {
  Json json = metrics_json(assessment.metrics, skipped);
  for (std::size_t f = 0; f < kMetricFields.size(); ++f) {
    const std::optional<Interval>& interval = assessment.intervals[f];
    json["intervals"][kMetricFields[f].key] =
        interval ? Json::array({interval->low, interval->high}) : Json();
  }
  return json;
}

void add_cross_validation(Json& json, const Evaluation& evaluation, const CvDesign& design) {
  json["recipe"] = design.recipe;
  json["split"] = design.split;
  json["repeats"] = design.repeats;
  json["fingerprint"] = design.fingerprint;
  json["baseline"] = evaluation.baseline ? metrics_json(evaluation.baseline->metrics) : Json();
  for (const MetricField& field : kMetricFields)
    json["fold_sd"][field.key] = or_null(fold_spread(evaluation, field));
  for (const Assessment& fold : evaluation.folds) json["folds"].push_back(metrics_json(fold.metrics));
  const auto rounded = [](double rate) { return std::round(rate * 1e5) / 1e5; };
  for (const Point& point : evaluation.all.roc) {
    json["roc"]["false_positive_rate"].push_back(rounded(point.x));
    json["roc"]["sensitivity"].push_back(rounded(point.y));
  }
}

double fraction_from(const ReadJson& json, double least) {
  const double value = json.get<double>();
  if (value < least || value > 1 + 1e-9) throw std::range_error("a fraction is out of range");
  return value;
}

std::size_t count_from(const ReadJson& json) {
  if (!json.is_number_unsigned()) throw std::range_error("a count is not a whole number");
  return json.get<std::size_t>();
}

Metrics metrics_from(const ReadJson& json) {
  Metrics metrics{.n = count_from(json.at("n")), .positives = count_from(json.at("positives"))};
  for (const MetricField& field : kMetricFields)
    if (!json.at(field.key).is_null()) metrics.*field.value = fraction_from(json.at(field.key), -1 - 1e-9);
  return metrics;
}

StoredRun run_from(std::string name, const ReadJson& json) {
  StoredRun run{.name = std::move(name), .pooled = metrics_from(json)};
  for (const ReadJson& fold : json.at("folds")) run.folds.push_back(metrics_from(fold));
  if (run.folds.empty()) throw std::range_error("it has no folds");
  run.design = {json.at("recipe").get<std::string>(), json.at("split").get<std::string>(),
                json.at("fingerprint").get<std::string>(), count_from(json.at("repeats"))};
  run.leaked = count_from(json.at("audit").at("leaked"));
  const ReadJson& roc = json.at("roc");
  for (const ReadJson& rate : roc.at("false_positive_rate"))
    run.roc.push_back({fraction_from(rate, 0), fraction_from(roc.at("sensitivity").at(run.roc.size()), 0)});
  return run;
}

}  // namespace

std::string to_json(const Evaluation& evaluation, const std::optional<CvDesign>& design) {
  Json json = assessment_json(evaluation.all, evaluation.skipped);
  json["unseen"] = evaluation.unseen ? assessment_json(*evaluation.unseen) : Json();
  const Audit& audit = evaluation.audit;
  json["audit"] = {{"duplicates", audit.duplicates},
                   {"in_both_classes", audit.in_both_classes},
                   {"in_training_folds", or_null(audit.in_training_folds)},
                   {"seen_by_model", audit.seen_by_model},
                   {"history_known", audit.history_known},
                   {"leaked", audit.leaked}};
  for (std::size_t i = 1; i < evaluation.distributions.size(); ++i) {
    const Distribution& confidence = evaluation.distributions[i];
    json["confidence_thirds"][confidence.name] = {{"positive", confidence.thirds(1)},
                                                  {"negative", confidence.thirds(0)}};
  }
  if (design) add_cross_validation(json, evaluation, *design);
  return dump(json);
}

StoredRun read_run(const std::string& path) {
  LineReader file(path);
  std::string text;
  std::size_t values = 0;
  while (const auto piece = file.next_piece()) {
    text.append(*piece).append(file.line_ended() ? "\n" : "");
    values += std::ranges::count_if(*piece, [](char c) { return c == ',' || c == '[' || c == '{'; });
    if (text.size() > kLargestFile || values > kMostValues)
      file.fail("too large for a result of sixma cv; give the file of its --json");
  }
  try {
    return run_from(file.name(), ReadJson::parse(text));
  } catch (const std::exception& error) {
    std::string_view cause = error.what();
    if (cause.starts_with('[')) cause.remove_prefix(cause.find(' ') + 1);
    throw std::runtime_error(fmt::format(
        "{}: not a result of sixma cv ({:.120}); give the file of its --json", file.name(), cause));
  }
}

std::string to_json(std::span<const Comparison> comparisons) {
  Json json = Json::array();
  for (const Comparison& pair : comparisons)
    json.push_back({{"first", pair.first},
                    {"second", pair.second},
                    {"metric", pair.metric},
                    {"mean_difference", pair.mean_difference},
                    {"wins", pair.test.wins},
                    {"ties", pair.ties},
                    {"losses", pair.test.losses},
                    {"statistic", pair.test.statistic},
                    {"p_value", pair.test.p_value},
                    {"exact", pair.test.exact}});
  return dump({{"comparisons", json}});
}

}  // namespace sixma

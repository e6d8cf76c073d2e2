#include "apps/web/api.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "apps/version.hpp"
#include "apps/web/upload.hpp"
#include "data/genome/stretch_reader.hpp"
#include "data/io/text.hpp"
#include "data/letters.hpp"
#include "data/record_reader.hpp"
#include "model/interpret/mutagenesis.hpp"
#include "model/prediction_table.hpp"

namespace sixma {
namespace {

using Json = nlohmann::ordered_json;

// Users' text need not be UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string score_text(float score) {
  std::string text;
  append_score(text, score);
  return text;
}

// Rows are many, so they are written as text, into a list that this leaves open.
std::string open_rows(std::string_view kind, const Question& question, Json fields) {
  fields["kind"] = kind;
  fields["model"] = question.model.name();
  std::string text = dump(fields);
  text.pop_back();
  return text + R"(,"rows":[)";
}

void close_rows(std::string& text) {
  if (text.back() == ',') text.pop_back();
  text += "]}\n";
}

struct ReadWindows {
  std::vector<WindowBatch> batches;
  std::size_t records = 0;
  Json notes = Json::array();
};

// All of the input is checked before any of it is scored.
ReadWindows read_windows(const Question& question, std::size_t cost_of_one) {
  const WindowShape shape = question.model.model().shape();
  WindowReader reader({as_input(question.text)}, shape);
  ReadWindows read;
  while (std::optional<WindowBatch> batch = reader.next()) {
    question.admission.hold_windows(cost_of_one * reader.records_read());
    read.batches.push_back(std::move(*batch));
  }
  read.records = reader.records_read();
  if (reader.skipped().total() > 0) read.notes.push_back(reader.skipped().describe(shape));
  return read;
}

void append_window_start(std::string& text, const WindowBatch& batch, std::size_t i) {
  fmt::format_to(std::back_inserter(text), R"({{"id":{},"sequence":"{}","score":)", dump(batch.id(i)),
                 batch.letters(i));
}

std::vector<Stretch> read_stretches(StretchReader& reader, Admission& admission) {
  constexpr std::size_t kLongestName = 200;  // Every row repeats it.
  std::vector<Stretch> stretches;
  while (std::optional<Stretch> stretch = reader.next()) {
    admission.hold_windows(reader.counts().wanted);
    stretches.push_back(std::move(*stretch));
  }
  for (const Contig& contig : reader.contigs())
    if (contig.name.size() > kLongestName)
      throw Refusal(400, fmt::format("the name {} is over {} characters long; shorten it",
                                     excerpt(contig.name), kLongestName));
  return stretches;
}

void append_sites(std::string& text, const Stretch& stretch, std::span<const SiteCall> sites,
                  std::optional<char> separator, float threshold) {
  const Segment* named = nullptr;
  std::string id;
  std::string window(stretch.window_length, 'N');
  for (const SiteCall& site : sites) {
    const Segment& segment =
        *(std::ranges::upper_bound(stretch.segments, site.offset, {}, &Segment::offset) - 1);
    if (std::exchange(named, &segment) != &segment) {
      id = separator ? "" : dump(segment.contig);
      if (separator) append_text_field(id, segment.contig, *separator);
    }
    BasePlanes words[words_for(kLongestWindow)];
    stretch.packed().cut_window(site.offset, site.strand, words);
    for (int p = 0; p < stretch.window_length; ++p) window[p] = kBaseLetters[PackedWindow{words}.base(p)];
    constexpr std::string_view kJsonRow =
        R"({{"id":{0},"position":{1},"strand":"{2}","sequence":"{3}","score":{4},"call":"{5}"}},)";
    constexpr std::string_view kTableRow = "{0}{6}{1}{6}{2}{6}{3}{6}{4}{6}{5}\n";
    fmt::format_to(std::back_inserter(text), fmt::runtime(separator ? kTableRow : kJsonRow), id,
                   segment.position + site.offset - segment.offset + 1,
                   site.strand == Strand::kPlus ? '+' : '-', window, score_text(site.score),
                   site.score >= threshold ? "positive" : "negative", separator.value_or(' '));
  }
}

}  // namespace

std::string answer_predict(const Question& question) {
  const ReadWindows read = read_windows(question, 1);
  const auto predictor = question.model.predictor(read.records);
  const PredictionTable table{.separator = question.separator.value_or(',')};
  std::string text = question.separator ? table.header()
                                        : open_rows("windows", question,
                                                    {{"threshold", kCallThreshold}, {"notes", read.notes}});
  for (const WindowBatch& batch : read.batches) {
    const Predictions predictions = table.score(*predictor, batch);
    if (question.separator) {
      text += table.rows(batch, predictions);
      continue;
    }
    auto score = predictions.scores.begin();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      append_window_start(text, batch, i);
      if (batch.usable[i] != 0) {
        append_score(text, *score);
        text += *score++ > kCallThreshold ? R"(,"call":"positive"},)" : R"(,"call":"negative"},)";
      } else {
        text += R"(null,"call":null},)";
      }
    }
  }
  if (!question.separator) close_rows(text);
  return text;
}

std::string answer_scan(const Question& question) {
  const WindowShape shape = question.model.model().shape();
  const float threshold = question.threshold.value_or(question.model.scan_threshold());
  const std::string_view text_in = question.text;
  question.admission.hold_windows(std::ranges::count(text_in, '>'));
  // Several lines without a header could be one sequence or many, which the reader refuses.
  const std::size_t first = std::min(text_in.find_first_not_of(" \t\n"), text_in.size());
  const std::string_view bare = text_in.substr(first, text_in.find_last_not_of(" \t\n") + 1 - first);
  const std::string named = !bare.empty() && bare.find_first_not_of(kDnaLetters) == std::string_view::npos
                                ? fmt::format(">1\n{}\n", bare)
                                : "";
  StretchReader reader(as_input(named.empty() ? text_in : named), shape, {});
  const std::vector<Stretch> stretches = read_stretches(reader, question.admission);

  const SiteCounts& counts = reader.counts();
  const std::string need = fmt::format("each needs {} bases of A, C, G or T on both sides", shape.flank());
  if (counts.wanted == 0)
    throw Refusal(
        400, fmt::format("the input has no {} that can be scored, on either strand: {}", shape.centre, need));
  Json fields{{"threshold", Json::parse(score_text(threshold))},
              {"notes", Json::array()},
              {"sequences", Json::array()}};
  if (counts.without_window > 0)
    fields["notes"].push_back(
        fmt::format("{} sites were left out: {}", with_commas(counts.without_window), need));
  for (const Contig& contig : reader.contigs())
    fields["sequences"].push_back({{"id", contig.name}, {"length", contig.length}});

  std::string text = question.separator ? fmt::format("id{0}position{0}strand{0}sequence{0}score{0}call\n",
                                                      *question.separator)
                                        : open_rows("sites", question, std::move(fields));
  const auto predictor = question.model.predictor(counts.wanted);
  std::vector<SiteCall> sites;
  for (const Stretch& stretch : stretches) {
    predictor->scan(stretch.packed(), 0, sites);
    append_sites(text, stretch, sites, question.separator, threshold);
  }
  if (!question.separator) close_rows(text);
  return text;
}

std::string answer_score(const Question& question) {
  const std::uint64_t length = question.model.model().shape().length;
  RecordReader reader(as_input(question.text), false);
  bool has_window = false;
  std::uint64_t longer = 0;
  while (const Record* record = reader.next()) {
    has_window = has_window || record->length == length;
    if (record->length > length) longer = record->length;
    // It may be a mistyped window, and a scan would hold the others to another threshold.
    if (has_window && longer > 0)
      reader.fail(
          fmt::format("has {} bases and an earlier one has {}; give all {} bases, or have them read as long "
                      "sequences (/api/scan)",
                      record->length, record->length == length ? longer : length, length));
  }
  return longer > 0 ? answer_scan(question) : answer_predict(question);
}

std::string answer_explain(const Question& question) {
  if (question.separator) throw Refusal(400, "explanations come as JSON alone; sixma explain writes tables");
  const int length = question.model.model().shape().length;
  const std::size_t cost_of_one = mutants_of(length) + 1;
  const ReadWindows read = read_windows(question, cost_of_one);
  const auto predictor = question.model.predictor(cost_of_one * read.records);
  std::string text = open_rows("explanations", question, {{"notes", read.notes}});
  for (const WindowBatch& batch : read.batches) {
    const std::vector<Explanation> explanations = explain(*predictor, batch.windows.span());
    auto explanation = explanations.begin();
    for (std::size_t i = 0; i < batch.size(); ++i) {
      append_window_start(text, batch, i);
      if (batch.usable[i] == 0) {
        text += R"(null,"bases":null},)";
        continue;
      }
      text += score_text(explanation->score) + R"(,"bases":[)";
      for (int p = 0; p < length; ++p) {
        const auto [a, t, g, c] = explanation->effects[p];
        text += fmt::format(R"({{"offset":{},"importance":{},"A":{},"C":{},"G":{},"T":{}}},)", p - length / 2,
                            explanation->importance(p), a, c, g, t);
      }
      text.replace(text.size() - 1, 1, "]},");
      ++explanation;
    }
  }
  close_rows(text);
  return text;
}

std::string models_json(std::span<const ServedModel> models, const Limits& limits) {
  Json json{
      {"version", version()},
      {"limits", {{"bytes", limits.bytes()}, {"windows", limits.windows}, {"requests", limits.requests}}}};
  for (const ServedModel& served : models) {
    const WindowShape shape = served.model().shape();
    json["models"].push_back({{"name", served.name()},
                              {"architecture", served.model().architecture()},
                              {"length", shape.length},
                              {"centre", std::string(1, shape.centre)},
                              {"scan_threshold", Json::parse(score_text(served.scan_threshold()))}});
  }
  return dump(json) + '\n';
}

std::string error_json(std::string_view message) { return dump({{"error", message}}) + '\n'; }

}  // namespace sixma

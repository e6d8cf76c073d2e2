#include "model/classical/descriptors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "data/io/text.hpp"
#include "model/classical/transitions.hpp"
#include "model/cnn/encodings.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Columns are in alphabetical order, which packed codes are not.
constexpr std::string_view kAlphabet = "ACGT";
constexpr std::array<int, 4> kRankOfCode{0, 3, 2, 1};
constexpr std::array<float, 4> kEiipOfRank{0.1260F, 0.1340F, 0.0806F, 0.1335F};
constexpr int kEnacWidth = 5;
constexpr int kCksnapGaps = 6;

int rank_at(PackedWindow window, int position) { return kRankOfCode[window.base(position)]; }

int kmer_count(int k) { return 1 << 2 * k; }

std::string kmer_letters(int kmer, int k) {
  std::string letters(k, ' ');
  for (int i = k - 1; i >= 0; --i, kmer /= 4) letters[i] = kAlphabet[kmer % 4];
  return letters;
}

int reverse_complement(int kmer, int k) {
  int result = 0;
  for (int i = 0; i < k; ++i, kmer /= 4) result = 4 * result + 3 - kmer % 4;
  return result;
}

// Positions count from 1. A lone channel needs no name.
std::vector<std::string> position_columns(int positions, const std::vector<std::string>& channels) {
  std::vector<std::string> columns;
  for (int position = 1; position <= positions; ++position) {
    if (channels.empty()) columns.push_back(std::to_string(position));
    for (const std::string& channel : channels) columns.push_back(fmt::format("{}.{}", position, channel));
  }
  return columns;
}

// A table row at each position, as the CNN's inputs are made.
Descriptor positional(int length, EncodingShape shape, const std::vector<float>& table,
                      const std::vector<std::string>& channels = {}) {
  const int positions = shape.positions(length);
  return {position_columns(positions, channels), [=](PackedWindow window, float* out) {
            for (int position = 0; position < positions; ++position)
              for (int channel = 0; channel < shape.channels; ++channel)
                *out++ = shape.feature(table.data(), window, position, channel);
          }};
}

Descriptor binary(int length) {
  std::vector<float> table(16);
  for (int code = 0; code < 4; ++code) table[4 * code + kRankOfCode[code]] = 1;
  return positional(length, {.channels = 4}, table, {"A", "C", "G", "T"});
}

Descriptor eiip(int length) {
  std::vector<float> table(4);
  for (int code = 0; code < 4; ++code) table[code] = kEiipOfRank[kRankOfCode[code]];
  return positional(length, {.channels = 1}, table);
}

Descriptor ncp(int length) {
  return positional(length, {.channels = 3}, {/*A*/ 1, 1, 1, /*T*/ 0, 0, 1, /*G*/ 1, 0, 0, /*C*/ 0, 1, 0},
                    {"purine", "amino", "weak"});
}

Descriptor anf(int length) { return positional(length, {.channels = 1, .density = true}, {}); }

enum class Strands { kApart, kMerged };

// Each k-mer's share of the window. Merged strands count under the earlier of the two k-mers.
Descriptor composition(int length, int k, Strands strands = Strands::kApart) {
  std::vector<std::string> columns;
  std::vector<std::size_t> column_of(kmer_count(k));
  for (int kmer = 0; kmer < kmer_count(k); ++kmer) {
    const int partner = strands == Strands::kMerged ? reverse_complement(kmer, k) : kmer;
    column_of[kmer] = partner < kmer ? column_of[partner] : columns.size();
    if (partner >= kmer) columns.push_back(kmer_letters(kmer, k));
  }
  return {columns, [=, width = columns.size()](PackedWindow window, float* out) {
            for (int position = 0, kmer = 0; position < length; ++position) {
              kmer = (4 * kmer + rank_at(window, position)) & (kmer_count(k) - 1);
              if (position >= k - 1) ++out[column_of[kmer]];
            }
            for (float& count : std::span(out, width)) count /= static_cast<float>(length - k + 1);
          }};
}

Descriptor pse_eiip(int length) {
  const Descriptor trimers = composition(length, 3);
  return {trimers.columns, [write = trimers.write](PackedWindow window, float* out) {
            write(window, out);
            for (int kmer = 0; kmer < kmer_count(3); ++kmer)
              out[kmer] *= kEiipOfRank[kmer / 16] + kEiipOfRank[kmer / 4 % 4] + kEiipOfRank[kmer % 4];
          }};
}

Descriptor enac(int length) {
  const int starts = length - kEnacWidth + 1;
  return {position_columns(starts, {"A", "C", "G", "T"}), [=](PackedWindow window, float* out) {
            for (int start = 0; start < starts; ++start)
              for (int i = 0; i < kEnacWidth; ++i) ++out[4 * start + rank_at(window, start + i)];
            for (float& count : std::span(out, 4 * starts)) count /= kEnacWidth;
          }};
}

Descriptor cksnap(int length) {
  std::vector<std::string> columns;
  for (int gap = 0; gap < kCksnapGaps; ++gap)
    for (int pair = 0; pair < kDimers; ++pair)
      columns.push_back(fmt::format("gap{}.{}", gap, kmer_letters(pair, 2)));
  return {columns, [=](PackedWindow window, float* out) {
            for (int gap = 0; gap < kCksnapGaps; ++gap, out += kDimers) {
              const int pairs = length - 1 - gap;
              for (int i = 0; i < pairs; ++i) ++out[4 * rank_at(window, i) + rank_at(window, i + gap + 1)];
              for (float& count : std::span(out, kDimers)) count /= static_cast<float>(pairs);
            }
          }};
}

Descriptor markov(int length, std::span<const double> transitions) {
  if (std::ssize(transitions) != (length - 1) * kDimers)
    throw std::runtime_error("the Markov descriptor's table does not fit the window length");
  return {position_columns(length - 1, {}),
          [length, table = std::vector<float>(transitions.begin(), transitions.end())](PackedWindow window,
                                                                                       float* out) {
            for (int position = 0; position + 1 < length; ++position)
              out[position] = table[position * kDimers + window.dimer(position)];
          }};
}

Descriptor cnn_input(BranchKind kind, int length) {
  const DppTable properties = published_properties();
  std::vector<std::string> channels;
  if (kind == BranchKind::kDpp) channels = properties.names;
  if (kind == BranchKind::kDensity) channels = {"purine", "amino", "strong", "density"};
  for (int code = 0; kind == BranchKind::kMonomer && code < 4; ++code)
    channels.push_back({kBaseLetters[code]});
  for (int code = 0; kind == BranchKind::kDimer && code < kDimers; ++code)
    channels.push_back({kBaseLetters[code / 4], kBaseLetters[code % 4]});
  const Encoding encoding = encoding_of(kind, properties);
  return positional(length, encoding.shape, encoding.table, channels);
}

struct Definition {
  std::string_view name;
  Descriptor (*make)(int length);
};

constexpr Definition kDefinitions[] = {
    {"EIIP", eiip},
    {"ANF", anf},
    {"BINARY", binary},
    {"DNC", [](int length) { return composition(length, 2); }},
    {"NCP", ncp},
    {"PseEIIP", pse_eiip},
    {"TNC", [](int length) { return composition(length, 3); }},
    {"KMER", [](int length) { return composition(length, 4); }},
    {"ENAC", enac},
    {"NAC", [](int length) { return composition(length, 1); }},
    {"CKSNAP", cksnap},
    {"RCKMER", [](int length) { return composition(length, 4, Strands::kMerged); }},
};

Descriptor make_one(const std::string& name, int length, std::span<const double> transitions) {
  if (name == kMarkovDescriptor) return markov(length, transitions);
  if (const auto branch = find_branch(name)) return cnn_input(*branch, length);
  for (const Definition& definition : kDefinitions)
    if (definition.name == name) return definition.make(length);
  throw std::runtime_error(fmt::format("there is no descriptor called {}", excerpt(name)));
}

}  // namespace

FeatureTable Descriptor::describe(WindowSpan windows) const {
  FeatureTable table{windows.count, columns.size()};
  for (std::size_t i = 0; i < windows.count; ++i) write(windows[i], table.row(i).data());
  return table;
}

std::vector<std::string> descriptor_names() {
  std::vector<std::string> names;
  for (const Definition& definition : kDefinitions) names.emplace_back(definition.name);
  names.emplace_back(kMarkovDescriptor);
  names.insert(names.end(), kBranchNames.begin(), kBranchNames.end());
  return names;
}

std::vector<std::string> parse_descriptors(std::span<const std::string> typed) {
  const std::vector<std::string> known = descriptor_names();
  std::vector<std::string> names;
  for (const std::string& word : typed) {
    const auto name = std::ranges::find(known, lower_case(trimmed(word)), lower_case);
    if (name == known.end())
      throw UsageError(
          fmt::format("{} is not a descriptor; choose from {}", excerpt(word), fmt::join(known, ", ")));
    if (std::ranges::count(names, *name) > 0)
      throw UsageError(fmt::format("the descriptor {} is named twice", *name));
    names.push_back(*name);
  }
  return names;
}

Descriptor make_descriptor(std::span<const std::string> names, int length,
                           std::span<const double> transitions) {
  std::vector<Descriptor> parts;
  std::vector<std::string> columns;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1)
      throw std::runtime_error(fmt::format("the descriptor {} is named twice", name));
    parts.push_back(make_one(name, length, transitions));
    for (const std::string& column : parts.back().columns)
      columns.push_back(fmt::format("{}.{}", name, column));
  }
  return {std::move(columns), [parts = std::move(parts)](PackedWindow window, float* out) {
            for (const Descriptor& part : parts) {
              part.write(window, out);
              out += part.columns.size();
            }
          }};
}

}  // namespace sixma

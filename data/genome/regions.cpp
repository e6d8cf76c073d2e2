#include "data/genome/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "data/io/fields.hpp"
#include "data/io/line_reader.hpp"
#include "data/io/output_file.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

bool starts_with_digit(std::string_view text) { return text.find_first_of("0123456789-") == 0; }

// A row that lacks one of its two numbers. Between spaces it must be short, as a title may have a number too.
bool looks_like_row(const Fields& fields, std::string_view line) {
  const bool in_columns = line.find('\t') != std::string_view::npos || fields.size() == 2;
  return in_columns && (starts_with_digit(fields[1]) || starts_with_digit(fields[2]));
}

}  // namespace

std::optional<std::uint64_t> parse_position(std::string_view text) {
  constexpr double kLargest = 1e15;
  std::string digits(text);
  for (std::size_t end = digits.size(); end > 4 && digits[end - 4] == ','; end -= 4) digits.erase(end - 4, 1);
  // 1.000 is a thousand in much of the world, so it is no position here.
  if (digits.size() > 4 && digits[digits.size() - 4] == '.' &&
      digits.find_first_of("eE") == std::string::npos)
    return std::nullopt;
  const std::optional<double> number = parse_number<double>(digits);
  if (!number || std::isnan(*number) || *number < 0 || *number > kLargest) return std::nullopt;
  const auto position = static_cast<std::uint64_t>(*number);
  return static_cast<double>(position) == *number ? std::optional(position) : std::nullopt;
}

Regions Regions::parse(std::span<const std::string> arguments) {
  Regions regions;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    const auto status = std::filesystem::status(argument, ignored);
    if (argument == "-" || (exists(status) && !is_directory(status)) || format_extension(argument) == ".bed")
      regions.add_bed(argument);
    else
      regions.add_typed(argument);
  }
  regions.merge();
  return regions;
}

Regions Regions::whole(std::span<const Contig> contigs) {
  Regions regions;
  for (const Contig& contig : contigs) regions.contigs_[contig.name].regions = {Region{}};
  return regions;
}

void Regions::add_bed(const Input& input) {
  const std::string format = "BED rows are a contig, a 0-based start and an end, between tabs or spaces";
  LineReader lines(input);
  std::vector<Fields> splits{Fields(kBlanks), Fields(';'), Fields(',')};
  bool any = false;
  while (const auto line = lines.next()) {
    if (line->find_first_not_of(" \t;,\"") == std::string_view::npos) continue;
    const auto row = std::ranges::find_if(splits, [&](Fields& fields) {
      fields.split(*line);
      return starts_with_digit(fields[1]) && starts_with_digit(fields[2]);
    });
    const Fields& words = splits[0];
    if (words[0].starts_with('#') || words[0] == "track" || words[0] == "browser") continue;
    if (row == splits.end()) {
      if (!any && !looks_like_row(words, *line)) continue;  // A title or a header.
      lines.fail(excerpt(*line) + " is not a region; " + format);
    }
    const auto begin = parse_position((*row)[1]);
    const auto end = parse_position((*row)[2]);
    if (!begin || !end) lines.fail(excerpt((*row)[begin ? 2 : 1]) + " is not a position; " + format);
    if (*end < *begin) lines.fail(fmt::format("the start {} is after the end {}; swap them", *begin, *end));
    OnContig& contig = contigs_[std::string((*row)[0])];
    if (contig.source.empty()) contig.source = fmt::format("{}, line {},", lines.name(), lines.line_number());
    contig.regions.push_back({*begin, *end});
    any = true;
  }
  if (!any) throw std::runtime_error(lines.name() + " has no regions; " + format);
}

void Regions::add_typed(const std::string& text) {
  std::string name = text;
  Region region;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string::npos && starts_with_digit(text.substr(colon + 1))) {
    const std::string_view range = std::string_view(text).substr(colon + 1);
    const std::size_t dash = std::min(range.find('-'), range.size());
    const auto first = parse_position(range.substr(0, dash));
    const auto last = dash + 1 < range.size() ? parse_position(range.substr(dash + 1)) : Region::kContigEnd;
    if (!first || !last || *first == 0 || *last < *first)
      throw std::invalid_argument(excerpt(text) +
                                  " is not a region; write contig:first-last, counting from 1");
    name.resize(colon);
    region = {*first - 1, *last};
  }
  OnContig& contig = contigs_[name];
  contig.source = name == text ? "--regions, which is no file," : "--regions";
  contig.regions.push_back(region);
}

void Regions::merge() {
  for (auto& [name, contig] : contigs_) {
    std::ranges::sort(contig.regions, {}, &Region::begin);
    std::vector<Region> merged;
    for (const Region& region : contig.regions) {
      if (!merged.empty() && region.begin <= merged.back().end)
        merged.back().end = std::max(merged.back().end, region.end);
      else
        merged.push_back(region);
    }
    contig.regions = std::move(merged);
  }
}

std::span<const Region> Regions::on(const std::string& contig) const {
  const auto found = contigs_.find(contig);
  if (found == contigs_.end()) return {};
  return found->second.regions;
}

std::optional<std::uint64_t> Regions::bases() const {
  std::uint64_t total = 0;
  for (const auto& [name, contig] : contigs_)
    for (const Region& region : contig.regions) {
      if (region.end == Region::kContigEnd) return std::nullopt;
      total += region.end - region.begin;
    }
  return total;
}

std::size_t Regions::check_against(const std::vector<Contig>& contigs, std::string_view genome) const {
  std::set<std::string_view> names;
  std::size_t outside = 0;
  for (const Contig& contig : contigs) {
    names.insert(contig.name);
    outside += std::ranges::count_if(on(contig.name),
                                     [&](const Region& part) { return part.begin >= contig.length; });
  }
  for (const auto& [name, contig] : contigs_)
    if (!names.contains(name))
      throw std::runtime_error(unknown_contig_message(contig.source, name, genome, contigs));
  return outside;
}

Regions Regions::shard(std::span<const Contig> contigs, std::uint32_t index, std::uint32_t count) const {
  const auto for_each_region = [&](auto visit) {
    for (const Contig& contig : contigs)
      for (const Region& region : on(contig.name))
        if (region.begin < contig.length)
          visit(contig.name, region.begin, std::min(region.end, contig.length) - region.begin);
  };
  std::uint64_t total = 0;
  for_each_region([&](const std::string&, std::uint64_t, std::uint64_t length) { total += length; });
  const auto bound = [&](std::uint64_t part) { return total / count * part + total % count * part / count; };

  Regions part;
  std::uint64_t before = 0;
  for_each_region([&](const std::string& name, std::uint64_t begin, std::uint64_t length) {
    const std::uint64_t from = std::max(before, bound(index));
    const std::uint64_t to = std::min(before + length, bound(index + 1));
    if (from < to) part.contigs_[name].regions.push_back({begin + from - before, begin + to - before});
    before += length;
  });
  return part;
}

}  // namespace sixma

#include "data/genome/regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "data/genome/place_table.hpp"
#include "data/io/output_file.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr PlaceColumn kBedColumns[] = {kContigColumn, kStartColumn, kEndColumn};
constexpr PlaceColumns kHeaders[] = {kBedColumns};
constexpr PlaceFormats kBed{
    .format_of = [](const Fields& row) { return static_cast<int>(is_numeric(row[1]) && is_numeric(row[2])); },
    .headers = kHeaders,
    .row_name = "a region",
    .remedy =
        "give BED, whose rows are a contig, a 0-based start and an end, or a table with the header "
        "chrom, start, end"};

}  // namespace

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
  LineReader lines(input);
  PlaceTable table(lines, kBed);
  while (table.next()) {
    const Fields& row = table.row();
    const auto start = parse_position(row[1]);
    const auto end = parse_position(row[2]);
    if (!start || !end)
      lines.fail(fmt::format("{} is not a position; {}", excerpt(row[start ? 2 : 1]), kBed.remedy));
    const std::uint64_t begin = table.from_zero(*start);
    if (*end < begin) lines.fail(fmt::format("the start {} is after the end {}; swap them", *start, *end));
    OnContig& contig = contigs_[std::string(table.contig())];
    if (contig.source.empty()) contig.source = fmt::format("{}, line {},", lines.name(), lines.line_number());
    contig.regions.push_back({begin, *end});
  }
  if (table.format() == 0)
    throw std::runtime_error(fmt::format("{} has no regions; {}", lines.name(), kBed.remedy));
}

void Regions::add_typed(const std::string& text) {
  std::string name = text;
  Region region;
  const std::size_t colon = text.rfind(':');
  if (colon != std::string::npos && is_numeric(text.substr(colon + 1))) {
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

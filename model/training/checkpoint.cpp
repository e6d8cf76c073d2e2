#include "model/training/checkpoint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "data/io/harmless.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr const char* kFormatName = "sixma-checkpoint";
constexpr std::size_t kLongestName = 200;  // `put` looks up each of a name's prefixes.

// Parts can arrive after the whole that they led to, from a slower rank or another file.
void put(Entries& entries, const std::string& name, std::string entry) {
  for (std::size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1))
    if (entries.contains(name.substr(0, dot))) return;
  entries.erase(entries.lower_bound(name + '.'), entries.lower_bound(name + char{'.' + 1}));
  entries[name] = std::move(entry);
}

std::string printable(const std::string& text) { return fmt::format("'{:.300}'", harmless(text)); }

}  // namespace

std::string digest(std::string_view bytes) {
  std::uint64_t sum = 0xcbf29ce484222325U;
  for (const unsigned char byte : bytes) sum = (sum ^ byte) * 0x100000001b3U;
  return fmt::format("{:016x}", sum);
}

TensorFile pack(const Entries& entries) {
  std::string names;
  std::string bytes;
  std::vector<std::uint64_t> sizes;
  for (const auto& [name, entry] : entries) {
    names += name + '\n';
    bytes += entry;
    sizes.push_back(entry.size());
  }
  TensorFile file;
  file.set_text("names", names);
  file.set_text("checksum", digest(names + bytes));
  file.set<std::uint64_t>("sizes", sizes);
  file.set<std::uint8_t>("entries", {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  return file;
}

Entries unpack(const TensorFile& file) {
  const std::vector<std::uint8_t> stored = file.get<std::uint8_t>("entries");
  std::string_view bytes(reinterpret_cast<const char*>(stored.data()), stored.size());
  const std::vector<std::string> names = split_text(file.text("names"), '\n');
  const std::vector<std::uint64_t> sizes = file.get<std::uint64_t>("sizes");
  bool whole = sizes.size() == names.size() &&
               file.text("checksum") == digest(file.text("names") + std::string(bytes));
  Entries entries;
  for (std::size_t i = 0; whole && i < sizes.size(); ++i) {
    whole = sizes[i] <= bytes.size() && names[i].size() <= kLongestName;
    entries[names[i]] = bytes.substr(0, sizes[i]);
    bytes.remove_prefix(whole ? sizes[i] : 0);
  }
  if (!whole || !bytes.empty()) throw std::runtime_error("it is damaged");
  return entries;
}

void Checkpoint::resume_from(std::string_view bytes) {
  const TensorFile file = TensorFile::parse(bytes);
  if (!file.has_text("format") || file.text("format") != kFormatName)
    throw std::runtime_error("it is another kind of file");
  if (file.integer("format_version", 1, 1'000'000) > kCheckpointFormat)
    throw std::runtime_error("it needs a newer sixma");
  for (const auto& [name, value] : run_) {
    const std::string saved = file.has_text("run." + name) ? file.text("run." + name) : "none";
    if (saved == value) continue;
    throw std::runtime_error(fmt::format("it is of another run: for the {} it has {}, and this run has {}",
                                         name, printable(saved), printable(value)));
  }
  for (const auto& [name, entry] : unpack(file)) {
    put(resumed_, name, entry);
    put(collected_, name, entry);
  }
  for (std::string& device : split_text(file.text("devices"), '\n')) devices.insert(std::move(device));
}

std::string Checkpoint::serialize() const {
  const std::scoped_lock lock(mutex_);
  TensorFile file = pack(collected_);
  file.set_text("format", kFormatName);
  file.set_text("format_version", fmt::to_string(kCheckpointFormat));
  file.set_text("devices", fmt::to_string(fmt::join(devices, "\n")));
  for (const auto& [name, value] : run_) file.set_text("run." + name, value);
  return file.serialize();
}

std::optional<TensorFile> Checkpoint::find(const std::string& name) const {
  if (!resumed(name)) return std::nullopt;
  return TensorFile::parse(resumed_.at(name));
}

void Checkpoint::keep(const std::string& name, std::string entry) {
  const std::scoped_lock lock(mutex_);
  put(fresh_, name, std::move(entry));
}

bool Checkpoint::collect(Ranks& ranks) {
  std::unique_lock lock(mutex_);
  const Entries fresh = std::exchange(fresh_, {});
  lock.unlock();
  const std::vector<std::string> messages = ranks.gather(pack(fresh).serialize());
  lock.lock();
  bool changed = false;
  for (const std::string& message : messages) {
    for (auto& [name, entry] : unpack(TensorFile::parse(message))) {
      put(collected_, name, std::move(entry));
      changed = true;
    }
  }
  return changed;
}

}  // namespace sixma

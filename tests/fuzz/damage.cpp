#include "tests/fuzz/damage.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace sixma {
namespace {

constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kLargestArray = 1 << 18;

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

void splice(std::string& text, FuzzedDataProvider& choices) {
  const auto start = choices.ConsumeIntegralInRange<std::size_t>(0, text.size());
  const auto count = choices.ConsumeIntegralInRange<std::size_t>(0, 40);
  text.replace(start, count, choices.ConsumeRandomLengthString(200));
}

std::string quoted(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

LooseFile::LooseFile(std::string_view sound) {
  std::uint64_t size = 0;
  std::memcpy(&size, sound.data(), kLengthBytes);
  nlohmann::json header = nlohmann::json::parse(sound.substr(kLengthBytes, size));
  header.at("__metadata__").get_to(texts_);
  header.erase("__metadata__");
  for (const auto& [name, entry] : header.items()) {
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::size_t, std::size_t>>();
    arrays_[name] = {entry.at("dtype"), entry.at("shape"),
                     std::string(sound.substr(kLengthBytes + size + begin, end - begin))};
  }
}

void LooseFile::Array::fit_shape() {
  std::size_t size = width();
  for (const std::size_t side : shape) size = std::min(size * side, kLargestArray);
  bytes.resize(size);
}

std::string LooseFile::Array::any_value(FuzzedDataProvider& choices) const {
  if (type.starts_with('U') || choices.ConsumeBool())
    return bytes_of(choices.ConsumeIntegral<std::uint64_t>()).substr(0, width());
  const double size =
      choices.PickValueInArray({0.0, 1e-44, 1e-9, 0.5, 1.0, 2.0, 65504.0, 1e6, 1e7, 9e18, 3e38});
  const double value = choices.ConsumeBool() ? -size : size;
  return type == "F32" ? bytes_of(static_cast<float>(value)) : bytes_of(value);
}

void LooseFile::Array::edit(FuzzedDataProvider& choices) {
  const int kind = choices.ConsumeIntegralInRange(0, 4);
  if (kind == 0) {
    type = choices.PickValueInArray({"U8", "U32", "U64", "F32", "F64"});
  } else if (kind == 1) {
    shape.resize(choices.ConsumeIntegralInRange(0, 3), 1);
  } else if (kind == 2 && !shape.empty()) {
    *any_entry(shape, choices) = choices.ConsumeIntegral<std::uint8_t>();
  } else if (!bytes.empty()) {
    const std::size_t first =
        kind == 3 ? 0 : choices.ConsumeIntegralInRange<std::size_t>(0, bytes.size() / width() - 1);
    const std::string pair = any_value(choices) + any_value(choices);
    const std::size_t end = kind == 3 ? bytes.size() : (first + 1) * width();
    for (std::size_t at = first * width(); at < end; at += pair.size()) pair.copy(&bytes[at], end - at);
  }
  fit_shape();
}

void LooseFile::edit(FuzzedDataProvider& choices) {
  if (texts_.empty() || arrays_.empty()) return;
  switch (choices.ConsumeIntegralInRange(0, 8)) {
    case 0:
      texts_.erase(any_entry(texts_, choices));
      break;
    case 1:
      arrays_.erase(any_entry(arrays_, choices));
      break;
    case 2:
      splice(any_entry(texts_, choices)->second, choices);
      break;
    case 3:
      any_entry(texts_, choices)->second = choices.ConsumeRandomLengthString(200);
      break;
    case 4:
      any_entry(texts_, choices)->second = fmt::to_string(choices.ConsumeIntegralInRange(-1, 254));
      break;
    default:
      any_entry(arrays_, choices)->second.edit(choices);
  }
}

std::string LooseFile::header() const {
  std::vector<std::string> parts;
  parts.reserve(texts_.size());
  for (const auto& [key, value] : texts_) parts.push_back(fmt::format(R"("{}":{})", key, quoted(value)));
  std::string text = fmt::format(R"({{"__metadata__":{{{}}})", fmt::join(parts, ","));
  for (std::size_t end = 0; const auto& [name, array] : arrays_) {
    text += fmt::format(R"(,"{}":{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", name, array.type,
                        fmt::join(array.shape, ","), end, end + array.bytes.size());
    end += array.bytes.size();
  }
  return text + '}';
}

std::string LooseFile::damaged(FuzzedDataProvider& choices) const {
  LooseFile file = *this;
  for (int edits = choices.ConsumeIntegralInRange(0, 7); edits > 0; --edits) file.edit(choices);
  std::string header = file.header();
  const int finish = choices.ConsumeIntegralInRange(0, 7);
  if (finish == 6) splice(header, choices);
  std::string bytes = bytes_of<std::uint64_t>(header.size()) + header;
  for (const auto& [name, array] : file.arrays_) bytes += array.bytes;
  if (finish == 7) splice(bytes, choices);
  return bytes;
}

}  // namespace sixma

#include "engine/tensor_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <tuple>

namespace sixma {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kLargestHeader = 16 << 20;
constexpr const char* kTextsKey = "__metadata__";

template <class T>
std::string type_name() {
  return fmt::format("{}{}", std::is_floating_point_v<T> ? 'F' : 'U', 8 * sizeof(T));
}

// Whether `shape` of `type` is exactly `bytes` long. It divides, since a product could overflow.
bool fills(const std::string& type, const TensorFile::Shape& shape, std::size_t bytes) {
  static const std::map<std::string, std::size_t> widths = {
      {"U8", 1}, {"U32", 4}, {"U64", 8}, {"F32", 4}, {"F64", 8}};
  const auto width = widths.find(type);
  if (width == widths.end())
    throw std::runtime_error(fmt::format("it has an array of the unknown type {:.8}", type));
  if (std::ranges::count(shape, 0) > 0) return bytes == 0;
  for (const std::size_t size : shape) {
    if (bytes % size != 0) return false;
    bytes /= size;
  }
  return bytes == width->second;
}

// Nesting is checked in a pass that keeps nothing: building a tree under a callback takes quadratic time.
nlohmann::json parse_header(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  const auto check_nesting = [](int depth, Event event, const nlohmann::json&) {
    if ((event == Event::object_start && depth > 1) || (event == Event::array_start && depth != 2))
      throw std::runtime_error("its header is damaged");
    return false;
  };
  std::ignore = nlohmann::json::parse(text, check_nesting);
  return nlohmann::json::parse(text);
}

// nlohmann would cast any number, which is undefined for one such as 1e308.
template <class List>
List whole_numbers(const nlohmann::json& list) {
  if (!std::ranges::all_of(list, &nlohmann::json::is_number_unsigned))
    throw std::runtime_error("its header is damaged");
  return list.get<List>();
}

template <class Map>
void copy_section(const Map& from, const std::string& prefix, Map& to) {
  for (auto entry = from.lower_bound(prefix); entry != from.end() && entry->first.starts_with(prefix);
       ++entry) {
    to.emplace(entry->first.substr(prefix.size()), entry->second);
  }
}

}  // namespace

TensorFile TensorFile::parse(std::string_view bytes) try {
  if (bytes.size() <= kLengthBytes || bytes[kLengthBytes] != '{')
    throw std::runtime_error("it is not a safetensors file");
  std::uint64_t header_size = 0;
  std::memcpy(&header_size, bytes.data(), kLengthBytes);
  if (header_size > std::min(kLargestHeader, bytes.size() - kLengthBytes)) {
    throw std::runtime_error("it is truncated, or its header's size is wrong");
  }
  const std::string_view data = bytes.substr(kLengthBytes + header_size);
  const nlohmann::json header = parse_header(bytes.substr(kLengthBytes, header_size));

  TensorFile file;
  std::size_t unclaimed = data.size();  // So that overlapping arrays cannot multiply the file's size.
  for (const auto& [name, entry] : header.items()) {
    if (name == kTextsKey) {
      entry.get_to(file.texts_);
      continue;
    }
    const auto [begin, end] = whole_numbers<std::pair<std::size_t, std::size_t>>(entry.at("data_offsets"));
    if (end > data.size()) throw std::runtime_error("it is truncated");
    Array array{entry.at("dtype").get<std::string>(), whole_numbers<Shape>(entry.at("shape")), {}};
    if (begin > end || end - begin > unclaimed || !fills(array.type, array.shape, end - begin)) {
      throw std::runtime_error(fmt::format("the sizes of its array {:.80} disagree", name));
    }
    unclaimed -= end - begin;
    array.bytes = data.substr(begin, end - begin);
    file.arrays_.emplace(name, std::move(array));
  }
  if (unclaimed > 0) throw std::runtime_error("it has bytes that its header does not account for");
  return file;
} catch (const nlohmann::json::exception&) {
  throw std::runtime_error("its header is damaged");
}

std::string TensorFile::serialize() const {
  nlohmann::json header = {{kTextsKey, texts_}};
  std::string data;
  // Widest type first, which aligns every array for readers that map the file.
  for (const char* bits : {"64", "32", "8"}) {
    for (const auto& [name, array] : arrays_) {
      if (!array.type.ends_with(bits)) continue;
      header[name] = {{"dtype", array.type},
                      {"shape", array.shape},
                      {"data_offsets", {data.size(), data.size() + array.bytes.size()}}};
      data += array.bytes;
    }
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t header_size = text.size();
  return std::string(reinterpret_cast<const char*>(&header_size), kLengthBytes) + text + data;
}

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = texts_.find(key);
  if (found == texts_.end()) throw std::runtime_error(fmt::format("it lacks the entry {}", key));
  return found->second;
}

long long TensorFile::integer(const std::string& key, long long least, long long most) const {
  const std::string& digits = text(key);
  long long value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || value < least || value > most) {
    throw std::runtime_error(
        fmt::format("its {} is '{:.40}', not a number from {} to {}", key, digits, least, most));
  }
  return value;
}

const TensorFile::Array& TensorFile::array(const std::string& name) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) throw std::runtime_error(fmt::format("it lacks the array {}", name));
  return found->second;
}

const TensorFile::Shape& TensorFile::shape(const std::string& name) const { return array(name).shape; }

template <class T>
void TensorFile::set(const std::string& name, std::span<const T> values, Shape shape) {
  if (shape.empty()) shape = {values.size()};
  if (!fills(type_name<T>(), shape, values.size_bytes()))
    throw std::logic_error(name + " does not fill its shape");
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  arrays_[name] = {type_name<T>(), std::move(shape), {bytes, bytes + values.size_bytes()}};
}

template <class T>
std::vector<T> TensorFile::get(const std::string& name, const Shape& shape) const {
  const Array& found = array(name);
  if (found.type != type_name<T>() || (shape.empty() ? found.shape.size() != 1 : found.shape != shape)) {
    throw std::runtime_error(fmt::format("its array {} is {} {}, not {} {}", name, found.type, found.shape,
                                         type_name<T>(), shape));
  }
  std::vector<T> values(found.bytes.size() / sizeof(T));
  std::ranges::copy(found.bytes, reinterpret_cast<char*>(values.data()));
  if constexpr (std::is_floating_point_v<T>) {
    if (!std::ranges::all_of(values, [](T value) { return std::isfinite(value); })) {
      throw std::runtime_error(fmt::format("its array {} has values that are not finite", name));
    }
  }
  return values;
}

void TensorFile::nest(const std::string& prefix, const TensorFile& inner) {
  for (const auto& [key, value] : inner.texts_) texts_[prefix + key] = value;
  for (const auto& [name, value] : inner.arrays_) arrays_[prefix + name] = value;
}

TensorFile TensorFile::section(const std::string& prefix) const {
  TensorFile inner;
  copy_section(texts_, prefix, inner.texts_);
  copy_section(arrays_, prefix, inner.arrays_);
  return inner;
}

template void TensorFile::set(const std::string&, std::span<const float>, Shape);
template std::vector<float> TensorFile::get(const std::string&, const Shape&) const;
template void TensorFile::set(const std::string&, std::span<const double>, Shape);
template std::vector<double> TensorFile::get(const std::string&, const Shape&) const;
template void TensorFile::set(const std::string&, std::span<const std::uint8_t>, Shape);
template std::vector<std::uint8_t> TensorFile::get(const std::string&, const Shape&) const;
template void TensorFile::set(const std::string&, std::span<const std::uint32_t>, Shape);
template std::vector<std::uint32_t> TensorFile::get(const std::string&, const Shape&) const;
template void TensorFile::set(const std::string&, std::span<const std::uint64_t>, Shape);
template std::vector<std::uint64_t> TensorFile::get(const std::string&, const Shape&) const;

}  // namespace sixma

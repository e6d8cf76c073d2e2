// Named arrays and text, stored as safetensors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sixma {

// Getters throw for an entry that is missing or has another type or shape, and for values that are not
// finite. T is float, double, or an unsigned integer of 8, 32 or 64 bits.
class TensorFile {
 public:
  using Shape = std::vector<std::size_t>;

  // Checks every size against `bytes` before it allocates.
  static TensorFile parse(std::string_view bytes);
  // Equal contents give equal bytes.
  std::string serialize() const;

  void set_text(const std::string& key, std::string value) { texts_[key] = std::move(value); }
  bool has_text(const std::string& key) const { return texts_.contains(key); }
  const std::string& text(const std::string& key) const;
  // A text that must be a whole number within [least, most].
  long long integer(const std::string& key, long long least, long long most) const;

  // An empty `shape` means one dimension of any size.
  template <class T>
  void set(const std::string& name, std::span<const T> values, Shape shape = {});
  template <class T>
  std::vector<T> get(const std::string& name, const Shape& shape = {}) const;
  bool has(const std::string& name) const { return arrays_.contains(name); }
  const Shape& shape(const std::string& name) const;

  // One file inside another, under names that start with `prefix`.
  void nest(const std::string& prefix, const TensorFile& inner);
  TensorFile section(const std::string& prefix) const;

 private:
  struct Array {
    std::string type;
    Shape shape;
    std::string bytes;
  };

  const Array& array(const std::string& name) const;

  std::map<std::string, std::string> texts_;
  std::map<std::string, Array> arrays_;
};

}  // namespace sixma

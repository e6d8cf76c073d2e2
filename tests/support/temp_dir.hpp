#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sixma {

// A scratch folder that is removed with all it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  std::string path(std::string_view name = "") const { return root_ + "/" + std::string(name); }
  // Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  // Sorted, hidden ones included.
  std::vector<std::string> names() const;

 private:
  std::string root_;
};

}  // namespace sixma

#include "data/io/spool_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "data/io/temporary_path.hpp"

namespace sixma {

SpoolFile::SpoolFile(const std::filesystem::path& folder) : folder_(folder) {
  const TemporaryPath path(folder / "spool");
  file_.reset(std::fopen(path.c_str(), "w+xe"));
  if (!file_) fail();
}

void SpoolFile::append(std::span<const std::byte> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  size_ += bytes.size();
}

void SpoolFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  if (std::fflush(file_.get()) != 0) fail();
  if (std::cmp_not_equal(pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset)),
                         bytes.size()))
    fail();
}

void SpoolFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot keep a scratch file in " + folder_);
}

}  // namespace sixma

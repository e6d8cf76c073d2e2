#include "data/io/output_file.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <htslib/kstring.h>
#include <htslib/tbx.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/support/sequences.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Names = std::vector<std::string>;

void save(const std::string& path, std::string_view bytes) {
  OutputFile file(path, {});
  file.write(bytes);
  file.commit();
}

// The wait status of a child process that exits with what `action` returns.
int in_child(const std::function<int()>& action) {
  const pid_t child = fork();
  if (child == 0) _exit(action());
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

Names query(const std::string& path, const char* region) {
  htsFile* file = hts_open(path.c_str(), "r");
  tbx_t* index = tbx_index_load(path.c_str());
  REQUIRE(index != nullptr);
  hts_itr_t* rows = tbx_itr_querys(index, region);
  kstring_t row = KS_INITIALIZE;
  Names found;
  while (rows != nullptr && tbx_itr_next(file, index, rows, &row) >= 0) found.emplace_back(row.s);
  ks_free(&row);
  tbx_itr_destroy(rows);
  tbx_destroy(index);
  hts_close(file);
  return found;
}

}  // namespace

TEST_CASE("an output replaces the old file only when committed, and keeps its permissions") {
  const TempDir dir;
  const std::string path = dir.write("out", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(path, {}).write(std::string(200'000, 'x'));
  CHECK(dir.read("out") == "old");
  save(path, "new");
  CHECK(dir.read("out") == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(dir.names() == Names{"out"});
}

TEST_CASE("links, pipes and open descriptors are written through, not replaced") {
  const TempDir dir;
  fs::create_symlink("target", dir.path("link"));
  save(dir.path("link"), "linked");
  CHECK(fs::is_symlink(dir.path("link")));
  CHECK(dir.read("target") == "linked");

  const int log = open(dir.path("target").c_str(), O_WRONLY | O_APPEND);
  save("/dev/fd/" + std::to_string(log), " more");
  close(log);
  CHECK(dir.read("target") == "linked more");

  REQUIRE(mkfifo(dir.path("pipe").c_str(), 0600) == 0);
  const int reader = open(dir.path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  save(dir.path("pipe"), "piped");
  char received[8] = {};
  CHECK(read(reader, received, sizeof received) == 5);
  close(reader);
  CHECK(fs::is_fifo(dir.path("pipe")));
}

TEST_CASE("a bad output path is refused at once") {
  const TempDir dir;
  const Names inputs{dir.write("in", "data")};
  fs::create_symlink("in", dir.path("soft"));
  fs::create_hard_link(dir.path("in"), dir.path("hard"));
  for (const char* name : {"in", "./in", "soft", "hard"})
    CHECK_THROWS_WITH(OutputFile(dir.path(name), inputs), Contains("would overwrite the input"));
  CHECK_THROWS_WITH(OutputFile(dir.path("missing/out"), {}), Contains("No such file"));
  CHECK_THROWS_WITH(OutputFile(dir.path(), {}), Contains("Is a directory"));
}

TEST_CASE("a signal, or a write that fails, leaves no file") {
  const TempDir dir;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const int status = in_child([&] {
      std::signal(signal, SIG_DFL);
      OutputFile file(dir.path("out"), {});
      file.write(std::string(200'000, 'x'));
      return std::raise(signal);
    });
    CHECK((WIFSIGNALED(status) && WTERMSIG(status) == signal));
    CHECK(dir.names().empty());
  }
  CHECK(in_child([&] {
          const rlimit small{.rlim_cur = 10, .rlim_max = 10};
          setrlimit(RLIMIT_FSIZE, &small);
          return error_of([&] { save(dir.path("out"), "more than ten bytes"); }).starts_with("cannot write")
                     ? 0
                     : 1;
        }) == 0);
  CHECK(dir.names().empty());
}

TEST_CASE("compressed BED gets the index that reaches its positions, and loses a stale one") {
  const TempDir dir;
  const std::string path = dir.path("sites.bed.gz");
  for (const std::uint64_t start : {100ULL, 5'000'000'000ULL, 200ULL}) {
    const std::string row = "Chr2\t" + std::to_string(start) + '\t' + std::to_string(start + 1);
    OutputFile file(path, {});
    for (int i = 0; i < 10'000; ++i) file.write("Chr10\t5\t6\n");
    file.write(row + '\n');
    file.commit_with_index(start + 1);
    CHECK(dir.names() == Names{"sites.bed.gz", start > 1 << 29 ? "sites.bed.gz.csi" : "sites.bed.gz.tbi"});
    CHECK(query(path, ("Chr2:" + std::to_string(start + 1)).c_str()) == Names{row});
  }
  OutputFile past_every_index(path, {});
  past_every_index.write("Chr1\t9000000000\t9000000001\n");
  past_every_index.commit_with_index(9'000'000'001);
  CHECK(dir.names() == Names{"sites.bed.gz"});
  CHECK(dir.read("sites.bed.gz") == bgzip("Chr1\t9000000000\t9000000001\n"));
  OutputFile(path, {}).commit_with_index(0);
  CHECK(query(path, "Chr2").empty());
  CHECK(dir.read("sites.bed.gz") == bgzip(""));
}

}  // namespace sixma

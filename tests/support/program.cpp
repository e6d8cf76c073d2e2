#include "tests/support/program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>

namespace sixma {

Outcome run(const TempDir& folder, const std::string& command) {
  const TempDir streams;
  std::string script =
      fmt::format("cd '{}' && export PATH='{}':$PATH && exec </dev/null >'{}' 2>'{}' || exit\n{}",
                  folder.path(), std::filesystem::read_symlink("/proc/self/exe").parent_path().string(),
                  streams.path("out"), streams.path("err"), command);
  char shell[] = "bash";
  char option[] = "-c";
  char* arguments[] = {shell, option, script.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, shell, nullptr, nullptr, arguments, environ) != 0 ||
      waitpid(child, &status, 0) < 0) {
    throw std::runtime_error("cannot run bash");
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"),
          streams.read("err")};
}

}  // namespace sixma

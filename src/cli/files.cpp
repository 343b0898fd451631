#include "cli/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <system_error>
#include <utility>

#include "cli/failure.h"

namespace shlc::cli {
namespace {

namespace fs = std::filesystem;

// Well past the library's own limit on source text. It ends the reading of an endless device.
constexpr size_t kMostBytes = size_t(256) << 20;

// Passes on the result of a system call that succeeded.
template <class T>
T checked(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

class File {
 public:
  File(const fs::path& path, int flags) : descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
  explicit File(int stream) : descriptor_(checked(dup(stream))) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  std::string readAll() const {
    std::string bytes;
    char chunk[16384];
    while (const ssize_t count = checked(read(descriptor_, chunk, sizeof chunk))) {
      if (bytes.append(chunk, size_t(count)).size() > kMostBytes) {
        throw std::system_error(EFBIG, std::generic_category());
      }
    }
    return bytes;
  }

  // Some file systems report a full disk only on closing.
  void writeAndClose(std::string_view bytes) {
    while (!bytes.empty()) bytes.remove_prefix(size_t(checked(write(descriptor_, bytes.data(), bytes.size()))));
    checked(close(std::exchange(descriptor_, -1)));
  }

 private:
  int descriptor_;
};

// `bytes` starts with a byte-order mark. The standard library's converter is fs::path, which refuses a lone surrogate;
// iconv would need shared libraries.
std::string fromUtf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0) throw std::system_error(EILSEQ, std::generic_category());
  const size_t high = bytes[0] == '\xFE' ? 0 : 1;
  std::u16string units;
  for (size_t i = 2; i < bytes.size(); i += 2) {
    units += char16_t(uint8_t(bytes[i + high]) << 8 | uint8_t(bytes[i + 1 - high]));
  }
  return fs::path(units).string();
}

// Unlike fs::canonical, this follows a link to a file that is not there yet. The caller has ruled out a loop.
fs::path followLinks(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

void replace(const fs::path& path, fs::file_status old, std::string_view bytes) {
  // In containers, process ids repeat.
  static std::atomic serial = std::chrono::steady_clock::now().time_since_epoch().count();
  const fs::path temporary = path.parent_path() / fmt::format(".shlc-{}-{}", getpid(), serial++);
  File file(temporary, O_WRONLY | O_CREAT | O_EXCL);
  try {
    file.writeAndClose(bytes);
    if (fs::exists(old)) fs::permissions(temporary, old.permissions());
    fs::rename(temporary, path);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

template <class Decode>
auto readFile(const std::string& path, const Decode& decode) try {
  return decode((path == "-" ? File(STDIN_FILENO) : File(path, O_RDONLY)).readAll());
} catch (const std::system_error& error) {
  throw Failure("cannot read '{}': {}", path, error.code().message());
}

}  // namespace

std::string readText(const std::string& path) {
  return readFile(path, [](std::string bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return fromUtf16(bytes);
    return bytes;
  });
}

std::vector<uint32_t> readWords(const std::string& path) {
  return readFile(path, [&](const std::string& bytes) {
    std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
    if (bytes.size() % sizeof(uint32_t) != 0) {
      throw Failure("{}: invalid SPIR-V: it is not a whole number of words", path);
    }
    bytes.copy(reinterpret_cast<char*>(words.data()), bytes.size());
    return words;
  });
}

void writeFile(const std::string& path, std::string_view bytes) try {
  if (path == "-" || path == "/dev/stdout") return File(STDOUT_FILENO).writeAndClose(bytes);
  const fs::file_status status = fs::status(path);
  if (fs::exists(status) && !fs::is_regular_file(status)) return File(path, O_WRONLY).writeAndClose(bytes);
  replace(followLinks(path), status, bytes);
} catch (const std::system_error& error) {
  throw Failure("cannot write '{}': {}", path, error.code().message());
}

}  // namespace shlc::cli

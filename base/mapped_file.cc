#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/integers.h"

namespace isograd {

std::shared_ptr<Storage> map_file(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status{};
  void* start = MAP_FAILED;
  if (file >= 0 && fstat(file, &status) == 0) {
    start = mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
  }
  const int problem = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED) {
    fail_as(problem == ENOMEM ? Error::Kind::kMemory : Error::Kind::kInvalid,
            "cannot map the file: ", std::generic_category().message(problem));
  }
  const std::shared_ptr<void> owner(start, [bytes = status.st_size](void* pages) { munmap(pages, bytes); });
  return std::make_shared<Storage>(static_cast<std::byte*>(start), status.st_size, owner);
}

std::shared_ptr<Storage> part_of(const std::shared_ptr<Storage>& mapping, int64_t offset, int64_t bytes) {
  const auto release = [mapping, offset, bytes](void* /*start*/) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int64_t first = round_up(offset, page);
    const int64_t end = (offset + bytes) / page * page;
    if (first < end) madvise(mapping->data() + first, end - first, MADV_DONTNEED);
  };
  std::byte* start = mapping->data() + offset;
  return std::make_shared<Storage>(start, bytes, std::shared_ptr<void>(start, release));
}

}  // namespace isograd

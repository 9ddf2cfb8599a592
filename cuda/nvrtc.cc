#include "cuda/nvrtc.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <thread>

#include "base/error.h"
#include "base/limits.h"
#include "cuda/audit.h"

namespace isograd::cuda {
namespace {

constexpr int kMostThreads = 16;

void check(int status, const char* call) {
  require(status == kSuccess, "NVRTC's ", call, " failed with status ", status);
}

std::string fetch(_nvrtcProgram* program, int (*size_of)(_nvrtcProgram*, size_t*), int (*get)(_nvrtcProgram*, char*)) {
  size_t size = 0;
  check(size_of(program, &size), "output");
  std::string bytes(size, '\0');
  if (size > 0) check(get(program, bytes.data()), "output");
  return bytes;
}

std::string without_terminator(std::string text) {
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

}  // namespace

Nvrtc::Nvrtc(int architecture, int newest_major)
    : nvrtc_(installed_nvrtc(newest_major)),
      options_{"--fmad=false", "--ftz=false",        "--prec-div=true",          "--prec-sqrt=true",
               "--std=c++17",  "--disable-warnings", "--ptxas-options=--verbose"} {
  int major = 0;
  int minor = 0;
  int count = 0;
  check(nvrtc_.version(&major, &minor), "nvrtcVersion");
  version_ = cat("NVRTC ", major, ".", minor);
  // The first spares each kernel the headers of features that none uses.
  if (std::pair(major, minor) >= std::pair(12, 4)) options_.emplace_back("--minimal");
  // NVRTC's own cache would double ours, and gives no log.
  if (std::pair(major, minor) >= std::pair(12, 9)) options_.emplace_back("--no-cache");
  check(nvrtc_.architecture_count(&count), "nvrtcGetNumSupportedArchs");
  std::vector<int> supported(count);
  check(nvrtc_.architectures(supported.data()), "nvrtcGetSupportedArchs");
  std::erase_if(supported, [&](int each) { return each > architecture; });
  require(!supported.empty(), version_, " cannot compile for a GPU as old as sm_", architecture);
  const int nearest = std::ranges::max(supported);
  options_.push_back(cat("--gpu-architecture=", nearest == architecture ? "sm_" : "compute_", nearest,
                         architecture == kWarpgroupArchitecture ? "a" : ""));
}

Compiled Nvrtc::compile(const std::string& text) const {
  _nvrtcProgram* program = nullptr;
  check(nvrtc_.create(&program, cat(prelude(), text).c_str(), "isograd.cu", 0, nullptr, nullptr), "nvrtcCreateProgram");
  const std::unique_ptr<_nvrtcProgram*, int (*)(_nvrtcProgram**)> owner(&program, nvrtc_.destroy);
  std::vector<const char*> options(options_.size());
  std::ranges::transform(options_, options.begin(), [](const std::string& option) { return option.c_str(); });
  const int status = nvrtc_.compile(program, static_cast<int>(options.size()), options.data());
  Compiled compiled{.log = without_terminator(fetch(program, nvrtc_.log_size, nvrtc_.log))};
  require(status == kSuccess, version_, " could not compile a kernel (status ", status, "):\n", compiled.log);
  compiled.ptx = without_terminator(fetch(program, nvrtc_.ptx_size, nvrtc_.ptx));
  compiled.cubin = fetch(program, nvrtc_.cubin_size, nvrtc_.cubin);
  const std::vector<std::string> findings = audit_ptx(compiled.ptx);
  if (!findings.empty()) fail(version_, " made code that could change bits: ", findings[0]);
  return compiled;
}

std::vector<Compiled> Nvrtc::compile_all(std::span<const KernelSource> sources) const {
  std::vector<Compiled> results(sources.size());
  std::vector<std::exception_ptr> errors(sources.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < sources.size(); i = next++) {
      try {
        results[i] = compile(sources[i].text);
      } catch (...) {
        errors[i] = std::current_exception();
        next = sources.size();
      }
    }
  };
  const auto threads = std::min<int64_t>({std::ssize(sources), available_cores(), kMostThreads});
  std::vector<std::jthread> helpers(std::max<int64_t>(threads - 1, 0));
  for (std::jthread& helper : helpers) helper = std::jthread(work);
  work();
  helpers.clear();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
  return results;
}

std::vector<std::string> Nvrtc::images(std::span<const KernelSource> sources, const CubinCache& cache) const {
  std::string setup = version_;
  for (const std::string& option : options_) setup += " " + option;
  setup += prelude();
  std::vector<std::string> images(sources.size());
  std::vector<KernelSource> missing;
  for (size_t i = 0; i < sources.size(); ++i) {
    images[i] = cache.find(setup + sources[i].text).value_or("");
    if (images[i].empty()) missing.push_back(sources[i]);
  }
  if (missing.empty()) return images;
  std::vector<Compiled> compiled = compile_all(missing);
  auto next = compiled.begin();
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!images[i].empty()) continue;
    images[i] = std::move(next->cubin.empty() ? next->ptx : next->cubin);
    cache.store(setup + sources[i].text, images[i]);
    ++next;
  }
  cache.trim();
  return images;
}

}  // namespace isograd::cuda

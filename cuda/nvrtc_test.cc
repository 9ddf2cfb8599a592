// What NVRTC makes of the kernels, and the audit and the cache around it. None of it needs a GPU.
#include "cuda/nvrtc.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <map>

#include "base/error.h"
#include "cuda/audit.h"
#include "ir/builder.h"
#include "tools/command/repeater.h"

// NVRTC publishes its locks with atomics, which ThreadSanitizer cannot see in a library that was built without it.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __tsan_default_suppressions() { return "race:libnvrtc.so"; }

namespace isograd::cuda {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<KernelSource> sources_of(const Graph& graph, int architecture = 80) {
  const Hardware hardware = {.has_warpgroups = architecture == kWarpgroupArchitecture};
  return plan_launches(plan_for_gpu(graph), static_cast<int>(graph.inputs.size()), hardware).sources;
}

fs::path empty_folder() {
  fs::path folder = fs::path(testing::TempDir()) / "cubins";
  fs::remove_all(folder);
  return folder;
}

TEST(Audit, AllowsTensorCoresOnlyForExactSumsOfBytes) {
  const auto findings = [](const char* rest) { return audit_ptx(cat("mma.sync.aligned.", rest, " {%r1}, {%r2};")); };
  EXPECT_THAT(findings("m16n8k32.row.col.s32.s8.s8.s32"), testing::IsEmpty());
  for (const char* other : {"m16n8k32.row.col.satfinite.s32.s8.s8.s32", "m16n8k16.row.col.f32.bf16.bf16.f32",
                            "m16n8k32.row.col.f32.e4m3.e4m3.f32", "m8n8k4.row.col.f64.f64.f64.f64"}) {
    EXPECT_THAT(findings(other), ElementsAre(testing::EndsWith("uses tensor cores")));
  }
  const auto of_warpgroup = [](const char* rest) { return audit_ptx(cat("wgmma.mma_async.sync.aligned.", rest, ";")); };
  EXPECT_THAT(of_warpgroup("m64n256k32.s32.s8.s8"), testing::IsEmpty());
  for (const char* other : {"m64n256k32.s32.s8.s8.satfinite", "m64n256k16.f32.bf16.bf16", "m64n256k8.f32.tf32.tf32"}) {
    EXPECT_THAT(of_warpgroup(other), ElementsAre(testing::EndsWith("uses tensor cores")));
  }
}

TEST(Audit, NamesEachKindOfFault) {
  const std::map<std::string, std::string> faults = {
      {"ex2.approx.f32", "is approximate"},        {"div.full.f32", "is approximate"},
      {"add.rn.ftz.f32", "flushes subnormals"},    {"atom.global.add.f32", "is atomic"},
      {"red.global.add.f64", "is atomic"},         {"mma.sync.aligned.m16n8k8", "uses tensor cores"},
      {"cvt.rna.tf32.f32", "uses tensor cores"},   {"mul.f32", "may be contracted"},
      {"fma.rz.f64", "does not round to nearest"}, {"call.uni", "calls other code"}};
  for (const auto& [opcode, fault] : faults) {
    EXPECT_THAT(audit_ptx(cat("$L__BB0_1:\n\t{ @!%p1 ", opcode, " \t%f1, %f2; }\n")),
                ElementsAre(cat(opcode, " ", fault)));
  }
  EXPECT_THAT(audit_ptx("// ex2.approx.f32\n.reg .f32 %f<3>;\nadd.s32 %r1, %r1, 1;\ncvt.rzi.s32.f32 %r1, %f1;\n"
                        "mul.rn.f32 %f1, %f1, %f2;\nmin.NaN.f32 %f1, %f1, %f2;"),
              testing::IsEmpty());
}

TEST(CubinCache, TakesADamagedEntryForAMiss) {
  const fs::path folder = empty_folder();
  const CubinCache cache(folder);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  for (const int64_t size : {0, 10, 36, 100}) {
    cache.store("key", "contents");
    EXPECT_EQ(cache.find("key"), "contents");
    fs::resize_file(fs::directory_iterator(folder)->path(), size);
    EXPECT_EQ(cache.find("key"), std::nullopt) << size;
  }
  const CubinCache unwritable("/dev/null/cubins");
  unwritable.store("key", "contents");
  unwritable.trim();
  EXPECT_EQ(unwritable.find("key"), std::nullopt);
}

TEST(CubinCache, DropsWhatWasUsedLongestAgo) {
  const fs::path folder = empty_folder();
  const CubinCache cache(folder, 2500);
  for (const char* key : {"a", "b", "c"}) cache.store(key, std::string(1000, 'x'));
  for (const auto& file : fs::directory_iterator(folder))
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  EXPECT_TRUE(cache.find("a") && cache.find("c"));
  cache.trim();
  EXPECT_TRUE(cache.find("a") && !cache.find("b") && cache.find("c"));
}

class WithNvrtc : public testing::TestWithParam<int> {
 protected:
  // CI sets CUDA_HOME, so there a missing NVRTC is a failure.
  void SetUp() override {
    if (std::getenv("CUDA_HOME") == nullptr && open_toolkit_library("libnvrtc", kNewestMajor) == nullptr) {
      GTEST_SKIP() << "NVRTC is not installed";
    }
  }
};

// Compiling runs the audit.
TEST_P(WithNvrtc, TheSamplesKernelsCompileAndPassTheAudit) {
  std::map<std::string, std::string> texts;
  for (const auto& folder : fs::directory_iterator("testdata")) {
    if (!exists(folder.path() / "expected.safetensors")) continue;
    const Case source = load_case(find_case(folder));
    for (const Graph& graph : graphs_that_run(source, bind_case(source))) {
      for (const KernelSource& kernel : sources_of(graph, GetParam())) texts[kernel.name] = kernel.text;
    }
  }
  ASSERT_GT(texts.size(), 100);
  // A few large programs compile sooner than many small ones.
  std::vector<KernelSource> programs(16);
  size_t next = 0;
  for (const auto& [name, text] : texts) programs[next++ % programs.size()].text += text;
  std::string ptx;
  for (const Compiled& compiled : Nvrtc(GetParam()).compile_all(programs)) {
    EXPECT_THAT(compiled.cubin, testing::StartsWith("\177ELF"));
    ptx += compiled.ptx;
  }
  for (const auto& [name, text] : texts) EXPECT_NE(ptx.find(".entry " + name), std::string::npos) << name;
}

TEST_P(WithNvrtc, TheMainTileSpillsNoRegister) {
  for (int variant = 0; variant < 8; ++variant) {
    const int first = variant % 2;
    const int second = variant / 2 % 2;
    Builder builder;
    const auto factor = [&](const char* name, int is_transposed) {
      const Value stored = builder.input(name, variant < 4 ? DType::kF32 : DType::kBF16, {4096, 4096});
      return permute(convert(stored, DType::kF32), {is_transposed, 1 - is_transposed});
    };
    builder.output("c", dot(unsqueeze(factor("a", first), 1), unsqueeze(factor("b", second), 0), 1));
    const std::vector<KernelSource> sources = sources_of(builder.finish());
    EXPECT_THAT(sources[0].text, HasSubstr(", 128, 2) {")) << "two blocks of 128 threads for each multiprocessor";
    const Compiled compiled = Nvrtc(GetParam()).compile(sources[0].text);
    // With half factors, a few words that place the tile are spilled, outside the loop over K.
    EXPECT_THAT(compiled.log, testing::ContainsRegex(variant < 4 ? " 0 bytes stack frame, 0 bytes spill stores"
                                                                 : " [12]?[0-9] bytes spill stores"));
    EXPECT_THAT(compiled.ptx, testing::AllOf(HasSubstr("ld.global.v"), HasSubstr("ld.shared.v4")));
  }
}

TEST_P(WithNvrtc, BytesAreMultipliedOnTheTensorCores) {
  for (const int64_t depth : {256, 4096}) {
    Builder builder;
    const Value a = builder.input("a", DType::kI8, {4096, 1, depth});
    builder.output("c", dot(a, builder.input("b", DType::kI8, {1, 4096, depth}), 1, DType::kI32));
    const Compiled compiled = Nvrtc(GetParam()).compile(sources_of(builder.finish(), GetParam()).at(0).text);
    EXPECT_THAT(compiled.ptx, HasSubstr(GetParam() == kWarpgroupArchitecture ? "wgmma.mma_async" : "mma.sync"));
    // ptxas speaks of a loss of performance where it has to wait for each wgmma.
    EXPECT_THAT(compiled.log, testing::AllOf(HasSubstr(" 0 bytes spill stores"), testing::Not(HasSubstr("Loss"))));
  }
}

TEST_P(WithNvrtc, ASoftmaxOfThirtyTwoChunksStaysInRegisters) {
  Builder builder;
  const Value x = builder.input("x", DType::kF32, {4096, 32000});
  const Value weights = exp(x - reduce(Op::kMax, x, {1}, true));
  builder.output("y", weights / reduce(Op::kAdd, weights, {1}, true));
  const std::vector<KernelSource> sources = sources_of(builder.finish());
  ASSERT_EQ(sources.size(), 1);
  EXPECT_THAT(sources[0].text, HasSubstr("kept"));
  EXPECT_THAT(Nvrtc(GetParam()).compile(sources[0].text).log, HasSubstr(" 0 bytes spill stores"));
}

TEST_P(WithNvrtc, TheAuditCatchesAPlantedFault) {
  Builder builder;
  const Value x = builder.input("x", DType::kF32, {1024});
  builder.output("y", x / (x + 1.0));
  const std::string text = sources_of(builder.finish()).at(0).text;
  const Nvrtc nvrtc(GetParam());
  // The canonical NaN must survive the optimiser too.
  EXPECT_THAT(nvrtc.compile(text).ptx, testing::AllOf(HasSubstr("0f7FC00000"), HasSubstr("st.global.v4")));
  for (const auto& [planted, finding] :
       {std::pair("__fdividef(a, b)", "is approximate"), {"atomicAdd(p0, a)", "is atomic"}}) {
    const std::string faulty = cat("#define __fdiv_rn(a, b) ", planted, "\n", text);
    EXPECT_THAT([&] { std::ignore = nvrtc.compile(faulty); }, testing::ThrowsMessage<Error>(HasSubstr(finding)));
  }
}

TEST_P(WithNvrtc, ImagesComeFromTheCacheByArchitecture) {
  Builder builder;
  builder.output("y", -builder.input("x", DType::kF32, {8}));
  const std::vector<KernelSource> sources = sources_of(builder.finish());
  const fs::path folder = empty_folder();
  const CubinCache cache(folder);
  const std::vector<std::string> images = Nvrtc(GetParam()).images(sources, cache);
  const fs::path entry = fs::directory_iterator(folder)->path();
  // A second compile would replace the file, and so leave this link alone with the old one.
  fs::create_hard_link(entry, folder / "link");
  EXPECT_EQ(Nvrtc(GetParam()).images(sources, cache), images);
  EXPECT_EQ(fs::hard_link_count(entry), 2);
  EXPECT_NE(Nvrtc(86).images(sources, cache), images);
  EXPECT_THAT(Nvrtc(990).images(sources, cache), ElementsAre(HasSubstr(".entry"))) << "a later GPU gets PTX";
}

INSTANTIATE_TEST_SUITE_P(Sm, WithNvrtc, testing::Values(80, 90), testing::PrintToStringParamName());

}  // namespace
}  // namespace isograd::cuda

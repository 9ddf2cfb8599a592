#include "runtime/segment.h"

#include <algorithm>

namespace isograd {
namespace {

// A program's memory is roughly proportional to its captured nodes, so the cache's budget is in nodes.
constexpr size_t kCachedNodes = size_t{1} << 16;
constexpr size_t kMostPrograms = 512;

// Unwinds a lowering whose node needs a value that earlier nodes of the segment compute.
struct CutNeeded {
  int node;
};

std::string_view bytes_of(const ProgramKey& key) {
  return {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(int64_t)};
}

}  // namespace

Segment::Segment(Piece piece, Compilation& compilation)
    : piece_(std::move(piece)),
      capacity_(std::max(std::min(kCachedNodes / (piece_.graph.nodes.size() + 1), kMostPrograms),
                         compilation.fewest_programs)),
      compilation_(compilation) {}

std::optional<int> Segment::run(CallState& call) {
  for (;;) {
    Operands operands = gather(call);
    ProgramPointer program;
    try {
      // Only a program knows which inputs it writes to. If those overlap others, it is the wrong program: look again.
      do {
        program = find(operands, call);
        if (!program) program = compile(operands, call);
      } while (operands.merge_overlaps(program->written()));
    } catch (const CutNeeded& cut) {
      return piece_.whole_nodes[cut.node];
    } catch (const WholeStorageNeeded& needed) {
      take_whole(operands.leaves_in(needed.storage));
      continue;
    }
    call.only_compiles ? call.host.will_run(program->executable()) : run(*program, operands, call);
    return std::nullopt;
  }
}

void Segment::run(const SegmentProgram& program, const Operands& operands, CallState& call) const {
  Data results = program.run(operands, call);
  // Assigning an empty Datum would clear all its bytes first, which shows in a small call.
  for (const int read : piece_.last_reads) call.registers[read].value.emplace<None>();
  for (size_t i = 0; i < results.size(); ++i) call.set(piece_.results[i], std::move(results[i]));
}

Operands Segment::gather(const CallState& call) {
  const std::scoped_lock lock(mutex_);
  return {call.registers, piece_.inputs, whole_};
}

void Segment::take_whole(const std::vector<int>& leaves) {
  const std::scoped_lock lock(mutex_);
  whole_.insert(whole_.end(), leaves.begin(), leaves.end());
  std::ranges::sort(whole_);
  whole_.erase(std::ranges::unique(whole_).begin(), whole_.end());
}

ProgramKey Segment::key_for(const Operands& operands, const BackendChoice& backend) const {
  const std::hash<std::string> hash;
  ProgramKey key = {static_cast<int64_t>(hash(backend.name)), static_cast<int64_t>(hash(backend.isa)), backend.threads,
                    backend.device};
  operands.append_key(key, pinned_);
  return key;
}

Segment::ProgramPointer Segment::look_up(const ProgramKey& key) {
  const auto found = programs_.find(bytes_of(key));
  if (found == programs_.end()) return nullptr;
  found->second.last_use = ++clock_;
  return found->second.program;
}

Segment::ProgramPointer Segment::find(const Operands& operands, CallState& call) {
  std::unique_lock lock(mutex_);
  ProgramKey key = key_for(operands, call.backend);
  ProgramPointer program = look_up(key);
  while (program && program->is_question()) {
    if (call.only_compiles) return nullptr;
    lock.unlock();
    const std::vector<Bits> answer = program->answer(operands, call);
    key.insert(key.end(), answer.begin(), answer.end());
    lock.lock();
    program = look_up(key);
  }
  return program;
}

// Holds no lock while it compiles, so two threads may both compile one program.
Segment::ProgramPointer Segment::compile(const Operands& operands, CallState& call) {
  std::vector<std::pair<ProgramPointer, std::vector<Bits>>> questions;
  const auto oracle = [&](int node, const Graph& graph, const Slots& slots) {
    if (call.only_compiles || node > std::ssize(piece_.inputs)) throw CutNeeded{node};
    auto question =
        std::make_shared<SegmentProgram>(LoweredSegment{graph, slots}, nullptr, call.backend, compilation_.compiler);
    return questions.emplace_back(question, question->answer(operands, call)).second;
  };
  LoweredSegment lowered = lower_segment(piece_.graph, operands.describe(), oracle);
  const std::vector<int> pinned = lowered.pinned;
  auto program =
      std::make_shared<const SegmentProgram>(std::move(lowered), &piece_, call.backend, compilation_.compiler);
  ++compilation_.count;

  const std::scoped_lock lock(mutex_);
  for (const int leaf : pinned) {
    if (leaf >= std::ssize(pinned_)) pinned_.resize(leaf + 1);
    pinned_[leaf] = true;
  }
  ProgramKey key = key_for(operands, call.backend);
  for (const auto& [question, answer] : questions) {
    insert(key, question);
    key.insert(key.end(), answer.begin(), answer.end());
  }
  insert(key, program);
  return program;
}

void Segment::insert(const ProgramKey& key, ProgramPointer program) {
  programs_.insert_or_assign(std::string(bytes_of(key)), Entry{std::move(program), ++clock_});
  if (programs_.size() <= capacity_) return;
  programs_.erase(std::ranges::min_element(programs_, {}, [](const auto& entry) { return entry.second.last_use; }));
}

}  // namespace isograd

#include "tools/fuzzer/coverage.h"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <set>

#include "ir/math/scalar.h"
#include "ir/verify.h"
#include "tools/fuzzer/isolate.h"

namespace isograd::fuzz {
namespace {

enum GroupId : uint8_t { kOps, kTypedOps, kOperators, kFeatures };

bool has_combiner(Op op) { return op == Op::kReduce || op == Op::kScan || op == Op::kScatter; }

// "lt f32", "convert i8 to f64" or "scan f32 by max".
std::string typed_name(Op op, DType data, DType result, Op combiner) {
  std::string name = std::string(info(op).name).append(" ").append(name_of(data));
  if (info(op).rule == TypeRule::kCast) name.append(" to ").append(name_of(result));
  if (has_combiner(op)) name.append(" by ").append(info(combiner).name);
  return name;
}

bool is_valid(const OpInfo& facts, DType data, DType result, Op combiner) {
  if (!contains(facts.types, data) || !contains(facts.types, result)) return false;
  if (facts.op == Op::kConvert) return is_direct_conversion(data, result);
  if (facts.op == Op::kBitcast) return byte_size(data) == byte_size(result);
  if (combiner == Op::kCopy) return facts.op == Op::kScatter || !has_combiner(facts.op);
  return contains(info(combiner).types, data);
}

std::vector<std::string> op_names() {
  std::vector<std::string> names;
  for (const OpInfo& facts : all_ops()) names.emplace_back(facts.name);
  return names;
}

std::vector<std::string> typed_op_names() {
  std::set<std::string> names;
  for (const OpInfo& facts : all_ops()) {
    for (const Op combiner : {Op::kCopy, Op::kAdd, Op::kMul, Op::kMin, Op::kMax}) {
      for (const DType data : kAllDTypes) {
        for (const DType result : kAllDTypes) {
          if (is_valid(facts, data, result, combiner)) names.insert(typed_name(facts.op, data, result, combiner));
        }
      }
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace

Coverage::Coverage(std::vector<std::string> operators, std::vector<std::string> features)
    : groups_{{"Primitive ops", op_names()},
              {"Ops by type", typed_op_names()},
              {"ATen operators", std::move(operators)},
              {"Kernel kinds and fast paths", std::move(features)}},
      finiteness_(std::static_pointer_cast<Finiteness>(allocate_shared_memory(sizeof(Finiteness)))) {
  size_t entries = 0;
  for (const Group& group : groups_) {
    auto& places = places_.emplace_back();
    for (const std::string& entry : group.entries) places[entry] = entries++;
  }
  counts_ = std::static_pointer_cast<int64_t>(allocate_shared_memory(entries * sizeof(int64_t)));
}

void Coverage::record(Subject& subject) {
  std::set<size_t> reached;
  const auto reach = [&](GroupId group, const std::string& entry) {
    if (const auto found = places_[group].find(entry); found != places_[group].end()) reached.insert(found->second);
  };
  const Case& test = subject.test();
  const std::vector<bool> live = live_nodes(test.graph);
  for (NodeId id = 0; id < test.graph.size(); ++id) {
    const Node& node = test.graph[id];
    if (!live[id] || node.count() == 0) continue;
    const DType data = is_elementwise(node.op) ? test.graph[node.operands.back()].dtype : node.dtype;
    reach(kOps, std::string(info(node.op).name));
    reach(kTypedOps, typed_name(node.op, data, node.dtype, node.combiner));
  }
  if (test.program) {
    for (const CapturedNode& node : test.program->captured.nodes) reach(kOperators, node.target);
  }
  for (const std::string& feature : subject.features()) reach(kFeatures, feature);
  for (const size_t place : reached) ++counts_.get()[place];
  for (size_t i = 0; i < test.graph.outputs.size(); ++i) {
    record_finiteness(test.graph[test.graph.outputs[i].value].dtype, subject.expected().outputs[i]);
  }
}

void Coverage::record_finiteness(DType dtype, const Bytes& bytes) {
  if (!is_float(dtype) || bytes.empty()) return;
  double finite_bytes = 0;
  for (size_t at = 0; at < bytes.size(); at += byte_size(dtype)) {
    if (std::isfinite(to_double(dtype, load_bits(dtype, &bytes[at])))) finite_bytes += byte_size(dtype);
  }
  ++finiteness_->results;
  finiteness_->shares += finite_bytes / static_cast<double>(bytes.size());
}

void Coverage::report(std::ostream& out, bool lists_all) const {
  constexpr size_t kShown = 6;
  for (size_t group = 0; group < groups_.size(); ++group) {
    std::vector<std::pair<int64_t, std::string>> entries;
    for (const auto& [entry, place] : places_[group]) entries.emplace_back(counts_.get()[place], entry);
    if (entries.empty()) continue;
    std::ranges::sort(entries);
    const auto reached = [&](int64_t times) {
      return std::ranges::count_if(entries, [&](const auto& entry) { return entry.first >= times; });
    };
    out << groups_[group].title << ": " << reached(1) << " of " << entries.size() << " reached, " << reached(100)
        << " of them at least 100 times." << (lists_all ? "\n" : " The least reached:\n");
    if (!lists_all) entries.resize(std::min(entries.size(), kShown));
    for (const auto& [count, entry] : entries) out << "  " << count << "  " << entry << '\n';
  }
  out << "Finite share of floating-point results: " << std::lround(100 * finite_share()) << "%\n";
}

double Coverage::finite_share() const {
  return finiteness_->shares / static_cast<double>(std::max<int64_t>(finiteness_->results, 1));
}

}  // namespace isograd::fuzz

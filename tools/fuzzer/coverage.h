// Counts the cases that reach each op, type, operator and fast path. Child processes add to the same counts.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "tools/fuzzer/trials.h"

namespace isograd::fuzz {

class Coverage {
 public:
  struct Group {
    std::string title;
    std::vector<std::string> entries;
  };

  // The primitive ops and their types are always counted.
  Coverage(std::vector<std::string> operators, std::vector<std::string> features);

  // Counts what is live and not empty.
  void record(Subject& subject);

  // Each group's least reached entries, or all of them, and the share of finite results.
  void report(std::ostream& out, bool lists_all) const;

  // The mean, over the floating-point results, of the share of their elements that are finite.
  [[nodiscard]] double finite_share() const;

 private:
  struct Finiteness {
    int64_t results;
    double shares;
  };

  void record_finiteness(DType dtype, const Bytes& bytes);

  std::vector<Group> groups_;
  std::vector<std::unordered_map<std::string, size_t>> places_;  // For each group, where its entries' counts are.
  std::shared_ptr<int64_t> counts_;
  std::shared_ptr<Finiteness> finiteness_;
};

}  // namespace isograd::fuzz

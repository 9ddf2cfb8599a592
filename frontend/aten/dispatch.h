// Finds what a call's target names in the table of operators, and calls that.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/aten/forms.h"
#include "frontend/aten/schema.h"
#include "frontend/aten/table.h"

namespace isograd::aten {

class Dispatcher {
 public:
  // Besides the table's own targets, it takes "aten.add_.Tensor", "aten.add", "torch.add", "method.add" and
  // the derived forms.
  Object call(const std::string& target, const List& args, const Keywords& kwargs, Context& context);

  static bool knows(const std::string& target);

 private:
  struct Overload {
    const Operator* entry;
    Schema schema;
    bool in_place;
  };

  struct Resolution {
    const PythonFunction* function = nullptr;
    std::vector<Overload> overloads;
    std::optional<DerivedForm> form;
  };

  static std::vector<Overload> overloads_of(const std::string& target);
  static Resolution look_up(const std::string& target);
  // Null if the target is unknown. Any other is looked up once in a process, so only the schemas that its graphs use
  // are ever parsed.
  static const Resolution* resolve(const std::string& target);
  static Object call_best(const Resolution& resolution, const std::string& target, const List& args,
                          const Keywords& kwargs, Context& context);

  // Saves threads that lower at once from waiting for resolve's lock at each call.
  std::unordered_map<std::string, const Resolution*> known_;
};

}  // namespace isograd::aten

#include "frontend/aten/dispatch.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/fork_safe.h"
#include "frontend/aten/composites/composites.h"
#include "frontend/aten/encoded_calls.h"
#include "frontend/aten/families.h"
#include "frontend/aten/invoke.h"

namespace isograd::aten {
namespace {

// The name as a schema spells it, and the overload if the target gives one: "add" and ".Tensor", or "" for default.
struct OperatorName {
  std::string name;
  std::optional<std::string> overload;
};

// The in-place forms whose overloads are not named as their originals' are, and Python's shifts.
std::string_view regular_spelling(std::string_view target) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kByPrefix = {{
      {"aten.floor_divide.Scalar", "aten.floor_divide.default"},
      {"aten.pow_.Scalar", "aten.pow_.Tensor_Scalar"},
      {"aten.pow_.Tensor", "aten.pow_.Tensor_Tensor"},
      {"aten.floor_divide_.", "aten.floor_divide_.default"},
      {"aten.__lshift__.", "aten.bitwise_left_shift"},
      {"aten.__rshift__.", "aten.bitwise_right_shift"},
      {"aten.__ilshift__.", "aten.bitwise_left_shift_"},
      {"aten.__irshift__.", "aten.bitwise_right_shift_"},
  }};
  for (const auto& [prefix, regular] : kByPrefix) {
    if (target.starts_with(prefix)) return regular;
  }
  return target;
}

std::optional<OperatorName> operator_name(std::string_view target) {
  for (const std::string_view prefix : {"aten.", "prims.", "isograd.", "torchvision.", "transformers.", "method.",
                                        "torch.nn.functional.", "torch._C._nn.", "torch."}) {
    if (!target.starts_with(prefix)) continue;
    target.remove_prefix(prefix.size());
    const size_t dot = target.find('.');
    const bool has_scope = prefix != "aten." && prefix != "method." && !prefix.starts_with("torch.");
    OperatorName result{cat(has_scope ? cat(prefix.substr(0, prefix.size() - 1), "::") : "", target.substr(0, dot))};
    if (dot != std::string_view::npos) result.overload = target.substr(dot) == ".default" ? "" : target.substr(dot);
    return result;
  }
  return std::nullopt;
}

bool matches(std::string_view schema, std::string_view name, const std::optional<std::string>& overload) {
  if (!schema.starts_with(name)) return false;
  const std::string_view rest = schema.substr(name.size(), schema.find('(') - name.size());
  return overload ? rest == *overload : rest.empty() || rest.starts_with('.');
}

// Each inlined backward has a prologue of its own: "..._prologue", "..._prologue_1" and so on.
std::string_view without_counter(std::string_view target) {
  const size_t last = target.find_last_not_of("0123456789");
  return last != std::string_view::npos && last + 1 < target.size() && target[last] == '_' ? target.substr(0, last)
                                                                                           : target;
}

// `x.view(2, 3)` stands for `x.view([2, 3])`.
List gather_sizes(const Schema& schema, const List& args) {
  const bool spreads = args.size() >= 2 && args[1].number() && schema.parameters.size() >= 2 &&
                       schema.parameters[1].is_list &&
                       (schema.parameters.size() == 2 || schema.parameters[2].keyword_only);
  return spreads ? List{args[0], List(args.begin() + 1, args.end())} : args;
}

bool passes_number_for_tensor(const Schema& schema, const List& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (schema.parameters[i].type == ParameterType::kTensor && arguments[i].number()) return true;
  }
  return false;
}

void reject_opaque(const List& args) {
  for (const Object& argument : args) {
    if (argument.get_if<Opaque>() != nullptr) argument.reject("a value");
  }
}

}  // namespace

std::vector<Dispatcher::Overload> Dispatcher::overloads_of(const std::string& target) {
  std::vector<Overload> overloads;
  const std::optional<OperatorName> wanted = operator_name(regular_spelling(target));
  if (!wanted) return overloads;
  const auto add_matches = [&](std::string_view name, bool in_place) {
    for (const Operator& entry : operator_table().operators()) {
      if (!matches(entry.schema, name, wanted->overload)) continue;
      Schema schema = parse_schema(entry.schema);
      if (!in_place || has_in_place_form(schema)) overloads.push_back({&entry, std::move(schema), in_place});
    }
  };
  const std::string_view name = wanted->name;
  add_matches(name, false);
  if (overloads.empty() && name.ends_with('_')) add_matches(name.substr(0, name.size() - 1), true);
  return overloads;
}

Dispatcher::Resolution Dispatcher::look_up(const std::string& target) {
  const std::string_view name = without_counter(target);
  for (const PythonFunction& function : operator_table().functions()) {
    if (function.target == name) return {.function = &function};
  }
  Resolution resolution{.overloads = overloads_of(target)};
  if (!resolution.overloads.empty()) return resolution;
  if (std::optional<DerivedForm> composite = composite_form(target)) return {.form = std::move(composite)};
  std::optional<DerivedForm> form = derived_form(target);
  if (!form) return resolution;
  for (Overload& overload : overloads_of(form->base)) form->schemas.push_back(std::move(overload.schema));
  if (!form->schemas.empty()) resolution.form = std::move(form);
  return resolution;
}

const Dispatcher::Resolution* Dispatcher::resolve(const std::string& target) {
  struct Resolutions {
    Mutex mutex;
    std::unordered_map<std::string, Resolution> by_target;
  };
  Resolutions& all = made_once([] { return Resolutions(); });
  const std::scoped_lock lock(all.mutex);
  if (const auto found = all.by_target.find(target); found != all.by_target.end()) return &found->second;
  Resolution resolution = look_up(target);
  if (resolution.function == nullptr && resolution.overloads.empty() && !resolution.form) return nullptr;
  return &all.by_target.emplace(target, std::move(resolution)).first->second;
}

bool Dispatcher::knows(const std::string& target) { return resolve(target) != nullptr; }

Object Dispatcher::call(const std::string& target, const List& args, const Keywords& kwargs, Context& context) {
  const Resolution*& known = known_[target];
  if (known == nullptr) known = resolve(target);
  if (known == nullptr) {
    if (!target.starts_with("higher_order.")) reject_opaque(args);
    fail_as(Error::Kind::kUnsupported, "unsupported operator ", target);
  }
  const Resolution& resolution = *known;
  if (resolution.function != nullptr) {
    if (!kwargs.empty()) reject_opaque(args);
    require(kwargs.empty(), "it takes no keyword arguments");
    return resolution.function->call(args, context);
  }
  if (resolution.form) return resolution.form->call(*resolution.form, args, kwargs, context);
  return call_best(resolution, target, args, kwargs, context);
}

// The first overload that fits wins, but one that takes a number as a number beats one that takes it as a tensor.
Object Dispatcher::call_best(const Resolution& resolution, const std::string& target, const List& args,
                             const Keywords& kwargs, Context& context) {
  const Overload* chosen = nullptr;
  List arguments;
  std::optional<Error> mismatch;
  for (const Overload& overload : resolution.overloads) {
    try {
      List bound = bind_arguments(overload.schema,
                                  target.starts_with("method.") ? gather_sizes(overload.schema, args) : args, kwargs);
      const bool is_exact = !passes_number_for_tensor(overload.schema, bound);
      if (chosen != nullptr && !is_exact) continue;
      chosen = &overload;
      arguments = std::move(bound);
      if (is_exact) break;
    } catch (const Error& error) {
      if (!mismatch) mismatch = error;
    }
  }
  if (chosen == nullptr && mismatch) {
    if (resolution.overloads.size() == 1) throw Error(*mismatch);
    fail_as(Error::Kind::kUnsupported, "unsupported arguments: ", mismatch->what());
  }
  invariant(chosen != nullptr, "no overload of ", target, " was tried");
  const bool needs_rule = !chosen->entry->takes_encoded_types && has_encoded_type(chosen->schema, arguments);
  const auto run = needs_rule ? invoke_encoded : invoke;
  if (!chosen->in_place) return run(*chosen->entry, chosen->schema, std::move(arguments), context);
  return write_in_place(arguments, run(*chosen->entry, chosen->schema, arguments, context).tensor());
}

}  // namespace isograd::aten

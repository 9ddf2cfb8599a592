#include "python/native/watch.h"

#include <cstring>

#include "base/limits.h"
#include "python/native/exchange.h"
#include "runtime/debug/observer.h"

namespace isograd::python {
namespace {

constexpr const char* kAidName = "isograd.Aid";

template <typename Aid>
Aid* aid_in(PyObject* capsule) {
  return capsule == Py_None ? nullptr : static_cast<Aid*>(PyCapsule_GetPointer(capsule, kAidName));
}

template <typename Aid>
Object capsule_of(Aid* aid) {
  return Object::own(PyCapsule_New(aid, kAidName, [](PyObject* ending) { delete aid_in<Aid>(ending); }));
}

std::string path_in(const Object& bytes) { return PyBytes_AsString(bytes.get()); }

// PyTorch's copy waits for the current stream, which is the call's.
void download(int device, std::byte* to, const std::byte* from, int64_t bytes) {
  const Locked locked;
  const auto storage = std::make_shared<Storage>(const_cast<std::byte*>(from), bytes, nullptr, true);
  const Object copy = to_torch({DType::kU8, Layout::row_major({bytes}), storage}, device).attribute("cpu")();
  const std::optional<Elements> elements = elements_of(copy, device);
  if (!elements) fail("cannot read a tensor on the device");
  std::memcpy(to, elements->first, bytes);
}

// Never destroyed, since daemon threads may outlive the interpreter.
debug::MeantInfinities& meant_infinities() {
  static auto* const instance = new debug::MeantInfinities;
  return *instance;
}

void warn(const debug::Observer& observer) {
  for (const std::string& warning : observer.warnings()) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 1, "isograd: %U", from_text(warning).get()) != 0) throw PythonError{};
  }
}

}  // namespace

Object set_aids(const Object& /*module*/, const Object& function) {
  PyObject* const old = choose_aids.exchange(function.is_none() ? nullptr : Object(function).release());
  Py_XDECREF(old);
  return none();
}

Object parse_size(const Object& /*module*/, const Object& text) { return from_integer(parse_bytes(text.text())); }

Object open_log(const Object& /*module*/, const Object& arguments) {
  return capsule_of(new debug::LogFile(static_cast<int>(arguments[0].integer()), path_in(arguments[1])));
}

Object open_recording(const Object& /*module*/, const Object& arguments) {
  return capsule_of(new debug::Recorder(path_in(arguments[1]), static_cast<int>(arguments[0].integer()),
                                        arguments[2].integer(), arguments[3].integer()));
}

Watched::Watched(const Object& description) : python_notes_(description.attribute("notes")) {}

// The fields are those of `Notes` in isograd/_graphs/_graph.py.
const debug::GraphNotes& Watched::notes(const CapturedGraph& graph) const {
  if (notes_) return *notes_;
  const Object operator_name = python_notes_.attribute("operator");
  debug::GraphNotes notes{operator_name.is_none() ? graph.name : operator_name.text(), debug::fingerprint(graph)};
  const Object labels = python_notes_.attribute("labels");
  for (int64_t i = 0; i < labels.size(); ++i) notes.labels.emplace(labels[i][0].integer(), labels[i][1].text());
  const Object saved = python_notes_.attribute("saved");
  for (int64_t i = 0; i < saved.size(); ++i) notes.saved.insert(static_cast<int>(saved[i].integer()));
  notes_ = std::make_shared<debug::GraphNotes>(std::move(notes));
  return *notes_;
}

void Watched::run(const CapturedGraph& graph, int device, int threads,
                  const std::function<void(Watcher*)>& call) const {
  // The fields are those of `_Aids` in isograd/_debug.py.
  const Object aids = Object::share(choose_aids.load())(python_notes_);
  if (aids.is_none()) {
    call(nullptr);
    return;
  }
  debug::Observer observer(notes(graph), {.log = aid_in<debug::LogFile>(aids[0].get()),
                                          .recorder = aid_in<debug::Recorder>(aids[1].get()),
                                          .find_nan = aids[2].integer() != 0 ? &meant_infinities() : nullptr,
                                          .step = aids[3].integer(),
                                          .process = aids[4].text(),
                                          .origin = aids[5].text(),
                                          .threads = threads,
                                          .download = std::bind_front(download, device)});
  try {
    call(&observer);
  } catch (const debug::NanFound& found) {
    warn(observer);
    PyErr_SetObject(PyExc_FloatingPointError, from_text(found.what()).get());
    throw PythonError{};
  } catch (const Error&) {
    observer.abandon();
    warn(observer);
    throw;
  }
  warn(observer);
}

}  // namespace isograd::python

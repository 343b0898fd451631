// Whatever is done through a reference: to the target of a pointer, or to a resource.
//
// Where the target is known, it is done on the spot. Otherwise it is a call to a function that switches on the tag.
// Those are built last, once the targets are known, and one serves all requests of a kind with the same targets.
#pragma once

#include <array>
#include <vector>

#include "lower/keys.h"
#include "lower/machine.h"

namespace shlc::lower {

// Beside each action: its operands. A position is in an image or a byte-address buffer, and is None for a pointer.
enum class Action : uint8_t {
  Load,    // position, level
  Store,   // position, value
  Atomic,  // position, value, compared value
  Length,  // Of the buffer that the reference is, or lies in; zero if there is none.
  Method,  // its arguments, without the sampler
};

struct Request {
  Action action;
  TypeId type = TypeId::Void;  // Of what is loaded or stored.
  ir::TypeId result = ir::TypeId::Void;
  std::array<Value, 6> operands = {};
  Intrinsic intrinsic = {};
  FlowList stored = {};
  Reference partner = {};  // A sampler's image, or the reverse. Sampling is requested of the sampler.
};

AtomicOperation atomicOperation(Intrinsic intrinsic, Value value, Value compared);

class Accesses {
 public:
  explicit Accesses(Machine& m) : m_(m), b_(m.b) {}

  Value isNotNull(const Reference& reference);
  Datum access(const Reference& reference, const Request& request);
  void finish();

 private:
  struct Deferred {
    Reference reference;
    Request request;
    Setting setting;
    Value call;
  };

  template <class Visit>
  void forEachParameter(Deferred& deferred, const Visit& visit) const;
  Datum defer(const Reference& reference, const Request& request);
  void describe(Flow flow, std::vector<uint32_t>& key);
  ir::FunctionId dispatcherFor(Deferred deferred);
  Value dispatch(const Reference& reference, const Request& request);
  Value switchOver(std::span<const uint32_t> tags, const Reference& reference, const Request& request);
  Value missing(const Request& request);
  Datum perform(uint32_t tag, const Reference& reference, Value notNull, const Request& request);
  Value accessPosition(const Location& resource, const Request& request);
  Value callMethod(const Location& resource, const Request& request);
  Value dimensions(const Location& resource, Value level);
  Value count(const Location& buffer, bool up);

  Machine& m_;
  ir::Builder& b_;
  std::vector<Deferred> deferred_;
  Keys keys_;
  std::vector<ir::FunctionId> dispatchers_;  // By key.
};

}  // namespace shlc::lower

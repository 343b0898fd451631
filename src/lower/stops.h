// Traps and discards. Neither ends the invocation on the spot, since others may need it at a barrier or for a
// derivative. Each sets a flag instead, which masks the writes that others could see.
#pragma once

#include "ir/termination.h"
#include "lower/roots.h"

namespace shlc::lower {

// What the code of a function depends on in the code that calls it.
struct Setting {
  Stage stage = Stage::Compute;
  bool hasQuads = false;  // Whether it can take derivatives.
  bool mayTrap = false;
  bool defersDiscard = false;
  uint32_t groupSize = 0;          // Only if it may trap.
  bool isBetweenBarriers = false;  // Within GroupUniformLoad.

  uint32_t bits() const {
    return groupSize << 6 | uint32_t(hasQuads) << 5 | uint32_t(isBetweenBarriers) << 4 | uint32_t(stage) << 2 |
           uint32_t(mayTrap) << 1 | uint32_t(defersDiscard);
  }
};

class Stops {
 public:
  // How much of each has been built so far.
  struct Tally {
    uint32_t barriers = 0;
    uint32_t discards = 0;
  };

  Stops(Context& context, Roots& roots) : context_(context), b_(context.b), roots_(roots) {}

  Setting settingFor(const Entry& entry, const ir::EntryPoint& point) const;
  const Setting& setting() const { return setting_; }
  void setSetting(Setting setting) { setting_ = setting; }
  // Reports `what`, at the builder's origin, unless this is that stage.
  bool requireStage(Stage stage, std::string_view what) const;

  void requireQuads() const;

  bool checksTrap() const { return context_.options.bounds == Bounds::Trap; }
  // Whether the device makes the checks on buffers and images.
  bool leavesChecksToDevice() const { return context_.options.robustResources && !checksTrap(); }
  void require(Value inBounds) {
    if (checksTrap()) trapIf(b_.unary(Op::Not, inBounds));
  }
  void trapIf(Value condition);
  Value hasTrapped();
  void setTrapped(Value trapped) { b_.store(flag(trapped_), trapped); }

  void discard();  // May end the block.
  void discardIf(Value condition);
  Value hasDiscarded();
  Value mayWrite();

  const Tally& tally() const { return tally_; }
  void count(Effects effects);
  // The condition for another pass of a loop, at whose start the tally was `before`.
  Value mayRepeat(Tally before, ir::Ending ending);

  // The variable in group memory that counts trapped invocations, which the entry point must zero.
  Value trapCount();
  void finishInvocation();

 private:
  Value flag(Value& variable) { return variable != Value::None ? variable : variable = roots_.makeFlag(); }
  Value isSet(Value& variable) { return b_.flagged(b_.load(flag(variable)), ir::InstFlag::Uniform); }
  Value hasGroupTrapped();
  void killIf(Value condition);

  Context& context_;
  ir::Builder& b_;
  Roots& roots_;
  Setting setting_;
  Tally tally_;
  Value trapped_ = Value::None;
  Value discarded_ = Value::None;
  Value counted_ = Value::None;  // Whether this invocation is in the count.
  Value trapCount_ = Value::None;
};

}  // namespace shlc::lower

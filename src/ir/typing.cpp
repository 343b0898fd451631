#include "ir/typing.h"

#include <algorithm>

#include "ir/queries.h"

namespace shlc::ir {
namespace {

bool isIntegers(TypeId type) { return isScalarOrVector(type) && isInteger(scalarOf(type)); }
bool isFloats(TypeId type) { return isScalarOrVector(type) && isFloating(scalarOf(type)); }
bool isNumbers(TypeId type) { return isIntegers(type) || isFloats(type); }
bool isIndex(TypeId type) { return type == kInt || type == kUint; }
TypeId componentOf(TypeId scalarOrVector) { return scalarType(scalarOf(scalarOrVector)); }

// Whether a value can have this type and be made from nothing.
bool isData(const Types& types, TypeId id) {
  const Type& type = types[id];
  if (type.kind == TypeKind::Array) return type.count != 0 && type.stride == 0 && isData(types, type.element);
  if (type.kind != TypeKind::Struct) return isScalarOrVector(id) || type.kind == TypeKind::Matrix;
  return std::ranges::all_of(types.members(id), [&](const Member& member) {
    return member.offset == kNoOffset && isData(types, member.type);
  });
}

uint32_t axesOf(const Image& image) {
  if (image.dimension == Dimension::D1 || image.dimension == Dimension::Buffer) return 1;
  return image.dimension == Dimension::D3 || image.dimension == Dimension::Cube ? 3 : 2;
}

class InstChecker {
 public:
  InstChecker(const Module& module, Value value)
      : module_(module), types_(module.types), inst_(module[value]), operands_(module.operands(value)) {}

  void check(TypeId functionResult) {
    require(!isScalarOrVector(inst_.type) || representation(scalarOf(inst_.type)) == scalarOf(inst_.type),
            "a type must be its own representation");
    if (isPrimitive(inst_.op)) {
      checkPrimitive();
    } else if (inst_.op <= Op::Phi) {
      checkValue();
    } else if (inst_.op <= Op::Barrier) {
      checkMemory();
    } else if (inst_.op <= Op::ImageSamples) {
      checkImage();
    } else {
      checkControl(functionResult);
    }
    require(!more(), "too many operands");
  }

 private:
  // Operands are taken in order.
  bool more() const { return taken_ < operands_.size(); }
  Value take() {
    require(more(), "too few operands");
    return operands_[taken_++];
  }
  Value take(Op op, const char* rule) {
    const Value operand = take();
    require(module_[operand].op == op, rule);
    return operand;
  }
  void takeLabel() { take(Op::Label, "an operand must be a Label"); }
  Value takeAddress() {
    const Value operand = take();
    const Op op = module_[operand].op;
    require(isAddress(op) && (op != Op::Texel || inst_.op == Op::Atomic), "an operand must be an address");
    return operand;
  }
  TypeId takeValue() {
    const Inst& operand = module_[take()];
    require(!isAddress(operand.op) && operand.type != TypeId::Void, "an operand must be a value");
    return operand.type;
  }
  void takeValue(TypeId type) { require(takeValue() == type, "an operand has the wrong type"); }
  void takeIntegers(uint32_t size) {
    const TypeId type = takeValue();
    require(isIntegers(type) && sizeOf(type) == size, "an operand must be integers of the right size");
  }
  const Type& takeHandle(TypeKind kind) {
    const Type& type = types_[module_.typeOf(take(Op::Load, "an image or sampler must come straight from a Load"))];
    require(type.kind == kind, "an operand must be an image, or a sampler");
    return type;
  }
  const Type& takeMatrix() {
    const Type& type = types_[takeValue()];
    require(type.kind == TypeKind::Matrix, "an operand must be a matrix");
    return type;
  }
  void gives(TypeId type) const { require(inst_.type == type, "the result has the wrong type"); }
  void givesMatrix(TypeId vector, uint32_t count) const {
    const Type& type = types_[inst_.type];
    require(type.kind == TypeKind::Matrix && type.element == vector && type.count == count, "wrong matrix result");
  }

  void checkPrimitive() {
    const Op op = inst_.op;
    if (op == Op::WaveIsFirstLane) return gives(kBool);
    if (op >= Op::Transpose && op <= Op::MatrixTimesMatrix) return checkLinearAlgebra();
    const TypeId type = takeValue();
    require(isScalarOrVector(type), "a primitive takes scalars or vectors");
    if (op == Op::ShiftLeft || op == Op::ShiftRight) {
      takeIntegers(sizeOf(type));
    } else if (op == Op::WaveReadLane || op == Op::QuadSwap || op == Op::QuadBroadcast) {
      takeValue(kUint);
      require(op == Op::WaveReadLane || module_[operands_[1]].op == Op::Constant, "a quad's lane must be a Constant");
    } else if (op == Op::Refract) {
      takeValue(type);
      takeValue(componentOf(type));
    }
    while (more()) takeValue(type);
    gives(primitiveResult(type));
  }

  TypeId primitiveResult(TypeId operand) const {
    const Op op = inst_.op;
    if ((op >= Op::Equal && op <= Op::GreaterEqual) || op == Op::IsNan || op == Op::IsInf) {
      return withScalar(operand, Scalar::Bool);
    }
    switch (op) {
      case Op::Remainder: require(!isSigned(scalarOf(operand)), "there is no signed Remainder"); return operand;
      case Op::Abs:
      case Op::SameTypeSign: require(!isUnsigned(scalarOf(operand)), "the operand must have a sign"); return operand;
      case Op::Dot: require(isVector(operand) && isFloats(operand), "Dot takes floating vectors"); [[fallthrough]];
      case Op::Length:
      case Op::Distance: return componentOf(operand);
      case Op::Any:
      case Op::All: require(isVector(operand), "Any and All take vectors"); return kBool;
      case Op::WaveAllEqual: require(isScalar(operand), "WaveAllEqual takes a scalar"); return kBool;
      case Op::WaveBallot: return kUint4;
      case Op::PackHalves:
      case Op::BallotCount:
      case Op::BallotPrefixCount: return kUint;
      case Op::UnpackHalves: return vectorType(Scalar::Float, 2);
      default: return operand;
    }
  }

  void checkLinearAlgebra() {
    if (inst_.op == Op::VectorTimesScalar || inst_.op == Op::VectorTimesMatrix) {
      const TypeId vector = takeValue();
      require(isVector(vector) && isFloats(vector), "an operand must be a floating vector");
      if (inst_.op == Op::VectorTimesScalar) {
        takeValue(componentOf(vector));
        return gives(vector);
      }
      const Type& matrix = takeMatrix();
      require(matrix.element == vector, "the sizes must agree");
      return gives(vectorType(scalarOf(vector), matrix.count));
    }
    const Type& matrix = takeMatrix();
    const TypeId across = vectorType(scalarOf(matrix.element), matrix.count);
    if (inst_.op == Op::Transpose) return givesMatrix(across, sizeOf(matrix.element));
    if (inst_.op == Op::Determinant) {
      require(across == matrix.element, "the matrix must be square");
      return gives(componentOf(across));
    }
    if (inst_.op == Op::MatrixTimesVector) {
      takeValue(across);
      return gives(matrix.element);
    }
    const Type& right = takeMatrix();
    require(right.element == across, "the sizes must agree");
    givesMatrix(matrix.element, right.count);
  }

  void checkValue() {
    const TypeId type = inst_.type;
    switch (inst_.op) {
      case Op::Constant: return require(isScalar(type), "a Constant is a scalar");
      case Op::Zero: return require(!isScalar(type) && isData(types_, type), "a Zero is composite data");
      case Op::SpecConstant:
        require(inst_.immediate < module_.specConstants.size(), "no such specialization constant");
        return gives(module_.typeOf(take(Op::Constant, "a default must be a Constant")));
      case Op::Global:
        require(inst_.immediate < module_.globals.size(), "no such global");
        return gives(module_.globals[GlobalId(inst_.immediate)].type);
      case Op::Parameter: return require(isData(types_, type), "a parameter must be data");
      case Op::Composite:
        for (const Value part : operands_) require(isLiteral(module_[part].op), "a Composite's parts are constant");
        return checkParts();
      case Op::Construct: return isVector(type) ? checkComponents() : checkParts();
      case Op::Extract: return gives(partAt(takeValue(), inst_.immediate));
      case Op::Insert: takeValue(type); return takeValue(partAt(type, inst_.immediate));
      case Op::Shuffle: return checkShuffle();
      case Op::ExtractDynamic: {
        const TypeId vector = takeValue();
        require(isVector(vector) && isIndex(takeValue()), "ExtractDynamic takes a vector and an index");
        return gives(componentOf(vector));
      }
      case Op::InsertDynamic:
        takeValue(type);
        return require(isVector(type) && takeValue() == componentOf(type) && isIndex(takeValue()),
                       "InsertDynamic takes a vector, a component and an index");
      case Op::Select:
        require(isScalarOrVector(type), "Select gives a scalar or vector");
        takeValue(withScalar(type, Scalar::Bool));
        takeValue(type);
        return takeValue(type);
      case Op::Convert:
      case Op::Bitcast: return checkConversion();
      case Op::NonUniform: return takeValue(type);
      case Op::Call: return checkCall();
      default:
        require(isData(types_, type), "a Phi must be data");
        do {
          takeValue(type);
          takeLabel();
        } while (more());
    }
  }

  TypeId partAt(TypeId whole, uint64_t index) const {
    require(index < types_[whole].count, "no such part");
    return types_.part(whole, uint32_t(index));
  }

  void checkParts() {
    require(!isScalar(inst_.type) && isData(types_, inst_.type), "the result must be composite data");
    for (uint32_t i = 0; i < types_[inst_.type].count; ++i) takeValue(types_.part(inst_.type, i));
  }

  uint32_t takeComponents() {
    const TypeId part = takeValue();
    require(isScalarOrVector(part) && scalarOf(part) == scalarOf(inst_.type), "the components must be of one type");
    return sizeOf(part);
  }

  void checkComponents() {
    uint32_t size = 0;
    while (more()) size += takeComponents();
    require(operands_.size() > 1 && size == sizeOf(inst_.type), "two or more parts must fill the vector");
  }

  void checkShuffle() {
    require(isVector(inst_.type), "Shuffle gives a vector");
    const uint32_t first = takeComponents();
    const uint32_t second = takeComponents();
    require(first > 1 && second > 1, "Shuffle takes vectors");
    for (uint32_t i = 0; i < sizeOf(inst_.type); ++i) {
      require(uint8_t(inst_.immediate >> (8 * i)) < first + second, "no such component");
    }
  }

  void checkConversion() {
    const TypeId from = takeValue();
    const TypeId to = inst_.type;
    require(isNumbers(from) && isNumbers(to) && from != to, "a number must become another kind of number");
    const auto bits = [](TypeId type) { return sizeOf(type) * bitWidth(scalarOf(type)); };
    require(inst_.op == Op::Convert ? sizeOf(from) == sizeOf(to) : bits(from) == bits(to), "the sizes must agree");
  }

  void checkCall() {
    const auto callee = FunctionId(inst_.immediate);
    require(inst_.immediate < module_.functions.size() && !bodyOf(module_, callee).empty(), "no such function");
    for (const Value parameter : parametersOf(module_, callee)) takeValue(module_.typeOf(parameter));
    gives(module_.functions[callee].result);
  }

  void checkMemory() {
    if (inst_.op == Op::Local) return require(isData(types_, inst_.type), "a Local must hold data");
    if (inst_.op == Op::Barrier) return require(inst_.immediate != 0, "a Barrier must do something");
    const Value address = takeAddress();
    const TypeId held = module_.typeOf(address);
    const Global* global = globalOf(module_, address);
    const Storage storage = global ? global->storage : Storage::Private;
    const bool isWritableBuffer = storage == Storage::Buffer && !global->flags.has(GlobalFlag::ReadOnly);
    switch (inst_.op) {
      case Op::Address: return checkAddress(address);
      case Op::Load:
        require(storage == Storage::Handle ? types_[held].kind != TypeKind::Array : isData(types_, held),
                "only data, an image or a sampler can be loaded");
        return gives(held);
      case Op::Interpolate:
        require(storage == Storage::Input && isScalarOrVector(held) && scalarOf(held) == Scalar::Float,
                "only an input of floats can be interpolated");
        if (more()) {
          const TypeId position = takeValue();
          require(position == kUint || position == vectorType(Scalar::Float, 2), "a position is a sample or an offset");
        }
        return gives(held);
      case Op::Store:
        require(isWritableBuffer || storage <= Storage::Group || storage == Storage::Output, "the memory is read-only");
        return takeValue(held);
      case Op::ArrayLength:
        require(storage == Storage::Buffer && types_[held].kind == TypeKind::Block && types_[held].count == 1,
                "ArrayLength takes a storage block of one member");
        return gives(kUint);
      default:
        require(isWritableBuffer || storage == Storage::Group || module_[address].op == Op::Texel,
                "an Atomic needs memory that is shared and writable");
        require(isScalar(held) && bitWidth(scalarOf(held)) >= 32 &&
                    (isIntegers(held) || AtomicOp(inst_.immediate) == AtomicOp::Exchange),
                "an Atomic needs an integer of 32 or 64 bits");
        takeValue(held);
        if (AtomicOp(inst_.immediate) == AtomicOp::CompareExchange) takeValue(held);
        return gives(held);
    }
  }

  void checkAddress(Value variable) {
    require(module_[variable].op != Op::Address, "an Address must start from a variable");
    TypeId type = module_.typeOf(variable);
    do {
      require(isIndex(takeValue()), "an index must be an int or a uint");
      const Inst& index = module_[operands_[taken_ - 1]];
      const Type& whole = types_[type];
      if (whole.kind == TypeKind::Array && (whole.count == 0 || index.op != Op::Constant)) {
        type = whole.element;
      } else {
        require(index.op == Op::Constant || whole.element != TypeId::Void, "a member's index must be a Constant");
        type = partAt(type, index.op == Op::Constant ? index.immediate : 0);
      }
    } while (more());
    gives(type);
  }

  void checkImage() {
    const Type& type = inst_.op == Op::Texel ? types_[module_.typeOf(takeAddress())] : takeHandle(TypeKind::Image);
    require(type.kind == TypeKind::Image, "Texel takes the address of an image");
    const Image& image = type.image;
    const TypeId texel = vectorType(scalarOf(type.element), 4);
    const uint32_t layers = image.arrayed ? 1 : 0;
    switch (inst_.op) {
      case Op::Sample:
      case Op::Gather: return checkSample(image, texel);
      case Op::QueryLevel:
        takeHandle(TypeKind::Sampler);
        takeValue(vectorType(Scalar::Float, axesOf(image)));
        return gives(vectorType(Scalar::Float, 2));
      case Op::ReadTexel:
        if (image.dimension != Dimension::Subpass) takeIntegers(axesOf(image) + layers);
        if (image.hasLevels() || image.multisampled) takeIntegers(1);
        return gives(texel);
      case Op::WriteTexel:
      case Op::Texel:
        require(image.writable && !image.multisampled, "the image must be writable, with one sample");
        takeIntegers(axesOf(image) + layers);
        return inst_.op == Op::Texel ? gives(type.element) : takeValue(texel);
      case Op::ImageSize:
        if (image.hasLevels()) takeIntegers(1);
        return require(isIntegers(inst_.type) &&
                           sizeOf(inst_.type) == (image.dimension == Dimension::Cube ? 2 : axesOf(image)) + layers,
                       "the result has the wrong type");
      default:
        require(inst_.op == Op::ImageLevels ? image.hasLevels() : image.multisampled, "the image has none to count");
        return require(isIndex(inst_.type), "the result has the wrong type");
    }
  }

  void checkSample(const Image& image, TypeId texel) {
    const Flags<SampleExtra> extras = sampleExtrasOf(inst_);
    const bool gathers = inst_.op == Op::Gather;
    const uint32_t axes = axesOf(image);
    require(image.hasLevels(), "the image cannot be sampled");
    require(!gathers || extras.without({SampleExtra::Compare, SampleExtra::Offset}).empty(), "too many extras");
    takeHandle(TypeKind::Sampler);
    takeValue(vectorType(Scalar::Float, axes + (image.arrayed ? 1 : 0)));
    if (extras.has(SampleExtra::Compare)) {
      takeValue(kFloat);
    } else if (gathers) {
      take(Op::Constant, "the component must be a Constant");
    }
    if (extras.has(SampleExtra::Bias)) takeValue(kFloat);
    if (extras.has(SampleExtra::Level)) takeValue(kFloat);
    if (extras.has(SampleExtra::Gradients)) {
      takeValue(vectorType(Scalar::Float, axes));
      takeValue(vectorType(Scalar::Float, axes));
    }
    if (extras.has(SampleExtra::Offset)) {
      takeIntegers(axes);
      require(gathers || isLiteral(module_[operands_[taken_ - 1]].op), "the offset must be constant");
    }
    if (extras.has(SampleExtra::MinLevel)) takeValue(kFloat);
    gives(extras.has(SampleExtra::Compare) && !gathers ? componentOf(texel) : texel);
  }

  void checkControl(TypeId functionResult) {
    gives(TypeId::Void);
    switch (inst_.op) {
      case Op::Branch: return takeLabel();
      case Op::BranchIf:
      case Op::If:
        takeValue(kBool);
        takeLabel();
        takeLabel();
        if (inst_.op == Op::If) takeLabel();
        return;
      case Op::Loop:
        takeLabel();
        takeLabel();
        return takeLabel();
      case Op::Switch: return checkSwitch();
      case Op::Return:
        if (functionResult != TypeId::Void) takeValue(functionResult);
        return;
      default: return;
    }
  }

  void checkSwitch() {
    takeIntegers(1);
    takeLabel();
    takeLabel();
    std::vector<uint64_t> cases;
    while (more()) {
      const Inst& constant = module_[take(Op::Constant, "a case must be a Constant")];
      require(constant.type == module_.typeOf(operands_[0]), "a case must have the selector's type");
      cases.push_back(constant.immediate);
      takeLabel();
    }
    std::ranges::sort(cases);
    require(std::ranges::adjacent_find(cases) == cases.end(), "the cases must differ");
  }

  const Module& module_;
  const Types& types_;
  const Inst& inst_;
  const std::span<const Value> operands_;
  size_t taken_ = 0;
};

}  // namespace

void checkTypes(const Module& module, Value value, TypeId result) { InstChecker(module, value).check(result); }

void checkGlobal(const Module& module, const Global& global) {
  const bool hasInitializer = global.initializer != Value::None;
  require(hasInitializer == (global.storage == Storage::Private),
          "all Private globals, and no others, are initialized");
  require(!hasInitializer ||
              (module.typeOf(global.initializer) == global.type &&
               (isLiteral(module[global.initializer].op) || module[global.initializer].op == Op::SpecConstant)),
          "an initializer must be a constant of the global's type");

  const Type& type = module.types[global.type];
  const bool isArray = hasBinding(global.storage) && type.kind == TypeKind::Array;
  require(!isArray || (type.count != 0 && type.stride == 0), "an array of resources has a size and no stride");
  const TypeKind kind = isArray ? module.types[type.element].kind : type.kind;
  if (global.storage == Storage::Handle) {
    require(kind == TypeKind::Image || kind == TypeKind::Sampler, "a Handle global must be an image or a sampler");
  } else if (hasBinding(global.storage) || global.storage == Storage::PushConstant) {
    require(kind == TypeKind::Block, "a buffer must be a block");
  } else {
    require(isData(module.types, global.type), "a global outside buffers must be data without a layout");
  }
}

}  // namespace shlc::ir

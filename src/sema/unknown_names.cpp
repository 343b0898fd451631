// Reports a name that lookup did not find, with what it may have been meant to be.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

struct GlslName {
  InlineText<11> name;
  InlineText<11> hlsl;
};
constexpr GlslName kGlslNames[] = {
    {"dFdx", "ddx"},    {"dFdy", "ddy"},    {"fract", "frac"},    {"inversesqrt", "rsqrt"}, {"ivec2", "int2"},
    {"ivec3", "int3"},  {"ivec4", "int4"},  {"mat2", "float2x2"}, {"mat3", "float3x3"},     {"mat4", "float4x4"},
    {"mix", "lerp"},    {"uvec2", "uint2"}, {"uvec3", "uint3"},   {"uvec4", "uint4"},       {"vec2", "float2"},
    {"vec3", "float3"}, {"vec4", "float4"},
};

}  // namespace

// Only the first few mistakes get this, since it looks at every name in the program.
template <class Predicate>
void Checker::considerNames(Suggester& suggester, const Predicate& isVisible) {
  constexpr uint32_t kMostSuggestions = 20;
  if (++suggestions_ > kMostSuggestions) return;
  for (uint32_t index = 1; index < syntax_.names.size(); ++index) {
    if (isVisible(NameId(index))) suggester.consider(syntax_.names[NameId(index)]);
  }
}

NodeId Checker::reportUndeclared(SyntaxId name, std::string_view what) {
  if (deferIfUnsupported(name)) return errorNode_;
  // The name may be a member of a base that was refused.
  const TypeId self = program_.functions[context_.body.function].self;
  if (context_.quiet || (self != TypeId::None && open(self).isBroken)) return refuse();

  TypeId structure = TypeId::None;
  const bool isQualified = syntax_[name].kind == SyntaxKind::Qualified;
  const ScopeId scope = isQualified ? resolveQualifier(syntax_.child(name, 0), structure) : ScopeId::None;
  const auto finds = [&](Key key) { return bool(isQualified ? findIn(scope, key) : lookUp(key, name)); };
  const std::string_view text = syntax_.text(name);
  const GlslName* glsl = StaticIndex<kGlslNames>::find(text);
  if (glsl != nullptr && !isQualified) {
    return error(name, {"undeclared", "undeclared {} '{}'; HLSL calls it '{}'"}, what, text, glsl->hlsl.view());
  }
  Suggester suggester(text);
  const bool wantsType = what == "type" || what == "protocol";
  considerNames(suggester, [&](NameId each) {
    return finds(Key::type(each)) ||
           (!wantsType && (finds(Key::value(each)) || finds(Key::function(FunctionForm::Named, each))));
  });

  std::vector<std::string> numericTypes;
  if (!isQualified) {
    spend(name, std::size(kIntrinsics) * 4);
    for (const IntrinsicInfo& intrinsic : kIntrinsics) {
      if (intrinsic.resources.empty() && !wantsType) suggester.consider(intrinsic.name.view());
    }
    for (const ResourceInfo& resource : kResources) suggester.consider(resource.name.view());
    const std::string sizes(text.substr(std::min(text.find_first_of("1234"), text.size())));
    for (const char* scalar : {"float", "int", "uint", "bool", "half", "double"}) {
      numericTypes.push_back(scalar + sizes);
    }
    for (const std::string& type : numericTypes) {
      if (readNumericName(type)) suggester.consider(type);
    }
  }

  const Entity below = isQualified ? Entity() : findOwn(ScopeId::File, Key::value(syntax_.name(name)));
  const bool isBelow = below && below.position > syntax_[name].token;
  error(name, {"undeclared", "undeclared {} '{}'{}"}, what, text, isBelow ? "" : suggester.hint());
  if (isBelow) noteDeclaration(below.position, "a variable cannot be used above its declaration, and this one");
  return errorNode_;
}

NodeId Checker::reportNoMember(TypeId type, NameId name, SyntaxId at) {
  if (context_.quiet) return refuse();
  const bool isStruct = types_.kind(type) == TypeKind::Struct;
  Suggester suggester(syntax_.names[name]);
  if (isStruct) {
    considerNames(suggester,
                  [&](NameId each) { return isDeclared(Key::value(each)) && findMember(type, Key::value(each)); });
  }
  const bool isMethod = isStruct && findMember(type, Key::function(FunctionForm::Named, name));
  return error(at, {"no-member", "'{}' has no member '{}'{}"}, type, name,
               isMethod                                 ? "; call the method with '()'"
               : types_.kind(type) == TypeKind::Pointer ? "; use '->' to follow a pointer"
                                                        : suggester.hint());
}

NodeId Checker::reportNoMethod(TypeId type, NameId name, SyntaxId at) {
  if (context_.quiet) return refuse();
  const TypeKind kind = types_.kind(type);
  Suggester suggester(syntax_.names[name]);
  if (kind == TypeKind::Struct) {
    considerNames(suggester, [&](NameId each) {
      const Key key = Key::function(FunctionForm::Named, each);
      return isDeclared(key) && findMember(type, key);
    });
  } else if (kind == TypeKind::Resource) {
    for (const IntrinsicInfo& row : kIntrinsics) {
      if (row.resources.has(types_[type].resource())) suggester.consider(row.name.view());
    }
  }
  return error(at, {"no-method", "'{}' has no method '{}'{}"}, type, name,
               kind == TypeKind::Pointer ? "; use '->' to follow a pointer" : suggester.hint());
}

}  // namespace shlc::sema

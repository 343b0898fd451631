// The parts of HLSL that shlc leaves out. Naming one is an error only if an entry point reaches it, so that a file may
// also hold code for other stages.
#include "sema/checker.h"

namespace shlc::sema {
namespace {

struct Feature {
  InlineText<47> name;
  InlineText<250> words;  // Spaces part them, and a * ends a prefix.
};

constexpr Feature kFeatures[] = {
    {"geometry shaders", "PointStream LineStream TriangleStream"},
    {"tessellation shaders",
     "InputPatch OutputPatch Process2DQuadTess* ProcessIsolineTess* ProcessQuadTess* ProcessTriTess*"},
    {"mesh shaders", "DispatchMesh SetMeshOutputCounts"},
    {"ray queries", "RayQuery RaytracingAccelerationStructure RayDesc RAY_FLAG* COMMITTED_* CANDIDATE_*"},
    {"ray tracing shaders",
     "TraceRay ReportHit CallShader IgnoreHit AcceptHitAndEndSearch DispatchRays* WorldRay* ObjectRay* RayT* RayFlags "
     "HitKind HIT_KIND_* InstanceID InstanceIndex GeometryIndex PrimitiveIndex ObjectToWorld* WorldToObject* "
     "BuiltInTri*"},
    {"descriptor heaps", "ResourceDescriptorHeap SamplerDescriptorHeap"},
    {"Direct3D 9 samplers", "sampler1D sampler2D sampler3D samplerCUBE texture tex1D* tex2D* tex3D* texCUBE*"},
    {"ray tracing subobjects",
     "GlobalRootSignature LocalRootSignature StateObjectConfig SubobjectToExports* RaytracingShaderConfig "
     "RaytracingPipelineConfig* TriangleHitGroup ProceduralPrimitiveHitGroup"},
    {"work graphs",
     "DispatchNodeInput* RWDispatchNodeInput* GroupNode* RWGroupNode* ThreadNode* RWThreadNode* NodeOutput* EmptyNode* "
     "GetRemainingRecursionLevels"},
    {"the Barrier() of Shader Model 6.8",
     "Barrier UAV_MEMORY GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY ALL_MEMORY GROUP_SYNC GROUP_SCOPE "
     "DEVICE_SCOPE"},
    {"the effect framework", "BlendState DepthStencilState RasterizerState VertexShader PixelShader"},
    {"Perlin noise", "noise"},
    {"intrinsics later than Shader Model 6.8", "GetGroupWaveCount GetGroupWaveIndex dx"},
    {"sparse residency", "CheckAccessFullyMapped"},
    {"debug output", "printf errorf abort string DebugBreak"},
    {"sampler feedback", "FeedbackTexture2D* SAMPLER_FEEDBACK_*"},
    {"writable multisampled textures", "RWTexture2DMS*"},
    {"render target queries", "GetRenderTargetSample*"},
    {"the functions and types of the 'vk' namespace", "vk"},
};

bool lists(std::string_view words, std::string_view name) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (word.ends_with('*') ? name.starts_with(word.substr(0, word.size() - 1)) : name == word) return true;
    words.remove_prefix(std::min(words.size(), word.size() + 1));
  }
  return false;
}

}  // namespace

bool Checker::deferIfUnsupported(SyntaxId name) {
  for (const Feature& feature : kFeatures) {
    spend(name, 4);
    if (!lists(feature.words.view(), syntax_.text(name))) continue;
    deferUnsupported(name, feature.name.view());
    return true;
  }
  return false;
}

NodeId Checker::deferUnsupported(SyntaxId at, std::string_view feature) {
  if (context_.quiet) return refuse();
  spendOn<Unsupported>(at);
  const Unsupported use{at, context_.body.function, feature};
  if (use.function != FunctionId::None) program_.unsupported.push_back(use);
  if (program_.lacking.find(indexOf(context_.declaration)) == nullptr) {
    program_.lacking.set(indexOf(context_.declaration), use);
  }
  return refuse();
}

// What uses a declaration lacks the feature that it does. Says whether there is one.
bool Checker::inheritUnsupported(SyntaxId declaration) {
  const Unsupported* use = declaration == SyntaxId::None ? nullptr : program_.lacking.find(indexOf(declaration));
  return use != nullptr && failed(deferUnsupported(use->at, use->feature));
}

}  // namespace shlc::sema

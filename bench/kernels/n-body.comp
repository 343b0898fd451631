// The pull on each body of the others in its group.
#include "common.hlsli"

groupshared float4 bodies[256];

[numthreads(256, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  const float4 own = float4(input[4 * id.x], input[4 * id.x + 1], input[4 * id.x + 2], input[4 * id.x + 3]);
  bodies[index] = own;
  GroupMemoryBarrierWithGroupSync();
  float3 pull = 0;
  for (uint i = 0; i < grid.side; ++i) {
    const float3 to = bodies[i].xyz - own.xyz;
    const float nearness = rsqrt(dot(to, to) + 0.01);
    pull += to * (bodies[i].w * nearness * nearness * nearness);
  }
  output[id.x] = length(pull);
}

// Rays that bounce among sixteen mirrored spheres.
#include "common.hlsli"

float4 sphere(uint i) { return float4(input[4 * i], input[4 * i + 1], input[4 * i + 2] + 1, input[4 * i + 3] / 8); }

float distanceTo(float4 ball, float3 from, float3 along) {
  const float3 offset = ball.xyz - from;
  const float middle = dot(offset, along);
  const float spare = ball.w * ball.w - dot(offset, offset) + middle * middle;
  if (spare < 0 || middle < 0) return 100;
  return middle - sqrt(spare);
}

[numthreads(16, 16, 1)] void main(uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
  const uint2 cell = cellOf(group.x, local.xy);
  float3 from = float3(float2(cell) / grid.side, 0);
  float3 along = float3(0, 0, 1);
  float light = 1;
  for (uint bounce = 0; bounce < 4; ++bounce) {
    float nearest = 100;
    uint hit = 0;
    for (uint i = 0; i < grid.side / 16; ++i) {
      const float away = distanceTo(sphere(i), from, along);
      if (away < nearest) {
        nearest = away;
        hit = i;
      }
    }
    if (nearest == 100) break;
    from += along * nearest;
    along = reflect(along, normalize(from - sphere(hit).xyz));
    light *= 0.7;
  }
  output[cell.y * grid.side + cell.x] = light * (along.y + 1);
}

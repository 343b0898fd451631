// The sum of four rows for each group.
#include "common.hlsli"

groupshared float sums[256];

[numthreads(256, 1, 1)] void main(uint3 group : SV_GroupID, uint index : SV_GroupIndex) {
  float sum = 0;
  for (uint i = index; i < 4 * grid.side; i += 256) sum += input[4 * grid.side * group.x + i];
  sums[index] = sum;
  for (uint width = 128; width > 0; width >>= 1) {
    GroupMemoryBarrierWithGroupSync();
    if (index < width) sums[index] += sums[index + width];
  }
  if (index == 0) output[group.x] = sums[0];
}

// The running sums of each row.
#include "common.hlsli"

groupshared float sums[256];

[numthreads(256, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  sums[index] = input[id.x];
  for (uint reach = 1; reach < 256; reach *= 2) {
    GroupMemoryBarrierWithGroupSync();
    float sum = sums[index];
    if (index >= reach) sum += sums[index - reach];
    GroupMemoryBarrierWithGroupSync();
    sums[index] = sum;
  }
  output[id.x] = sums[index];
}

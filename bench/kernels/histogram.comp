// A histogram of sixteen rows for each group.
#include "common.hlsli"

groupshared uint bins[256];

[numthreads(256, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  bins[index] = 0;
  GroupMemoryBarrierWithGroupSync();
  for (uint row = 0; row < 16; ++row) InterlockedAdd(bins[uint(input[id.x + row * grid.side] * 256)], 1);
  GroupMemoryBarrierWithGroupSync();
  output[id.x] = bins[index];
}

// A matrix product, in tiles.
#include "common.hlsli"

groupshared float left[16][16];
groupshared float right[16][16];

[numthreads(16, 16, 1)] void main(uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
  const uint2 cell = cellOf(group.x, local.xy);
  float sum = 0;
  for (uint first = 0; first < grid.side; first += 16) {
    left[local.y][local.x] = input[cell.y * grid.side + first + local.x];
    right[local.y][local.x] = input[(grid.side + first + local.y) * grid.side + cell.x];
    GroupMemoryBarrierWithGroupSync();
    for (uint k = 0; k < 16; ++k) sum += left[local.y][k] * right[k][local.x];
    GroupMemoryBarrierWithGroupSync();
  }
  output[cell.y * grid.side + cell.x] = sum;
}

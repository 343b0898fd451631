// A transpose, in tiles.
#include "common.hlsli"

groupshared float tile[16][17];

[numthreads(16, 16, 1)] void main(uint3 group : SV_GroupID, uint3 local : SV_GroupThreadID) {
  const uint2 corner = cellOf(group.x, 0);
  tile[local.y][local.x] = input[(corner.y + local.y) * grid.side + corner.x + local.x];
  GroupMemoryBarrierWithGroupSync();
  output[(corner.x + local.y) * grid.side + corner.y + local.x] = tile[local.x][local.y];
}

// A bitonic sort of each row.
#include "common.hlsli"

groupshared float keys[256];

[numthreads(256, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint index : SV_GroupIndex) {
  keys[index] = input[id.x];
  for (uint run = 2; run <= 256; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      GroupMemoryBarrierWithGroupSync();
      const uint other = index ^ gap;
      if (other > index) {
        const float low = keys[index];
        const float high = keys[other];
        if ((low > high) == ((index & run) == 0)) {
          keys[index] = high;
          keys[other] = low;
        }
      }
    }
  }
  GroupMemoryBarrierWithGroupSync();
  output[id.x] = keys[index];
}

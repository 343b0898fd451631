// Each word of both buffers holds its own position, so a member's value is its offset in words.
#include "../put.hlsli"

struct Inner { uint2 pair; uint single; };
struct Sample {
  uint first;
  uint3 fits;
  uint3 triple;
  uint2 straddles;
  uint array[2];
  uint afterArray;
  Inner inner;
  uint afterStruct;
};
ConstantBuffer<Sample> constants : register(b0);
StructuredBuffer<Sample> storage : register(t1);

void putOffsets(Sample s) {
  put(uint4(s.fits.x, s.triple.x, s.straddles.x, s.array[0]));
  put(uint4(s.array[1], s.afterArray, s.inner.pair.x, s.afterStruct));
}

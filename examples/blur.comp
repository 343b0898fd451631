// One pass of a separable Gaussian blur. Run it twice, with `direction` (1, 0) and then (0, 1).
// A group blurs 64 pixels of one line: dispatch ceil(length / 64) by the number of lines.

static const int kGroupSize = 64;
static const int kRadius = 4;
static const int kTileSize = kGroupSize + 2 * kRadius;

cbuffer Settings : register(b0) {
  int2 direction;
  float sigma;
}
Texture2D<float4> source : register(t1);
RWTexture2D<float4> target : register(u2);

// The group's pixels and their neighbours, so that each is fetched once.
groupshared float4 tile[kTileSize];

int2 pixelAt(int along, int across) { return direction * along + direction.yx * across; }

[numthreads(kGroupSize, 1, 1)]
void main(uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
  int2 size;
  source.GetDimensions(size.x, size.y);

  const int first = group.x * kGroupSize;
  for (int i = lane; i < kTileSize; i += kGroupSize) {
    tile[i] = source[clamp(pixelAt(first + i - kRadius, group.y), 0, size - 1)];
  }
  GroupMemoryBarrierWithGroupSync();

  float4 sum = 0;
  float total = 0;
  [unroll] for (int offset = -kRadius; offset <= kRadius; ++offset) {
    const float weight = exp(-0.5 * offset * offset / (sigma * sigma));
    sum += weight * tile[lane + kRadius + offset];
    total += weight;
  }
  // A store outside the texture is dropped, so the last group of a line needs no test.
  target[pixelAt(first + lane, group.y)] = sum / total;
}

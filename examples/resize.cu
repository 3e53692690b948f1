// Resizes an image by sampling a texture within an expression.
#include <lazuli/lazuli.hpp>

#include <cstdint>
#include <iostream>

namespace lz = lazuli;

namespace {

using image = lz::device_array<std::uint8_t, 2>;

// Where the centre of each new pixel lies among the old ones, along one axis.
auto centres(const lz::shape<2>& from, const lz::shape<2>& to, int axis) {
  const float scale = static_cast<float>(from[axis]) / static_cast<float>(to[axis]);
  return (lz::indices(to, axis) + 0.5F) * scale - 0.5F;
}

// One kernel.
image resized(const image& source, const lz::shape<2>& to) {
  const lz::texture pixels(source, lz::filter::linear, lz::border::clamp);
  const auto from = source.shape();
  return lz::astype<std::uint8_t>(
      round(sample(pixels, centres(from, to, 0), centres(from, to, 1))));
}

} // namespace

int main() {
  if (lz::device_count() == 0) {
    std::cout << "This example needs a GPU.\n";
    return 77;
  }
  image small(lz::shape{2, 2}, lz::pitched);
  small = image{{0, 80}, {160, 240}};
  const image large = resized(small, {4, 4});
  std::cout << small << "\nbecomes\n" << large << '\n';

  const image expected{
      {0, 20, 60, 80}, {40, 60, 100, 120}, {120, 140, 180, 200}, {160, 180, 220, 240}};
  return all(large == expected).item() ? 0 : 1;
}

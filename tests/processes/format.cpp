// It has no Catch2, since it may be built with another standard library than that was.
#include <lazuli/lazuli.hpp>

#include <iostream>
#include <string>

int main() {
#ifdef __cpp_lib_format
  const lazuli::host_array<int, 2> a{{1, 2}, {3, 4}};
  std::string text = std::format("{} {} {} {}", a, a(1), sum(a), a.shape());
  try {
    text += std::vformat("{:.3}", std::make_format_args(a));
  } catch (const std::format_error& refusal) {
    text += std::string("; ") + refusal.what();
  }
  std::cout << text << '\n';
  return text == "[[1 2]\n [3 4]] [3 4] 10 (2, 2); lazuli: an array or a shape is formatted with "
                 "{} alone"
             ? 0
             : 1;
#else
  std::cout << "this library has no std::format\n";
  return 1;
#endif
}

// Hunts for layouts that run far below memory speed.
//
//   lazuli_cliffs [COUNT [SEED [MiB]]]
#include "../timing.hpp"
#include "check.hpp"

#include <cstdio>
#include <sstream>
#include <string>

namespace cliffs {
namespace {

constexpr std::int64_t sector = 32;

using bytes = lz::device_array<std::uint8_t>;

bytes array_for(const operand& part, std::int64_t size) {
  return bytes((part.span * size + sector - 1) / sector * sector);
}

// Each sector that holds any of the operand's elements counts whole. One that is partly written
// counts twice, since memory has to be read to complete it.
std::int64_t bytes_to_move(const statement& work, const operand& part, std::int64_t size,
                           bool written) {
  lz::shape<most_axes + 1> extents;
  lz::strides<most_axes + 1> steps;
  for (int axis = 0; axis < most_axes; ++axis) {
    extents[axis] = part.strides.of[axis] == 0 ? 1 : work.extents.of[axis];
    steps[axis] = part.strides.of[axis] * size;
  }
  extents[most_axes] = size;
  steps[most_axes] = 1;

  bytes marks = array_for(part, size);
  marks = 0;
  lz::wrap<lz::device>(marks.data() + part.offset * size, extents, steps) = 1;
  const auto marked = lz::eval(sum(reshape(marks, -1, sector), 1));
  const auto count_from = [&](int least) { return count_nonzero(marked >= least).item(); };
  return sector * (count_from(1) + (written ? count_from(1) - count_from(sector) : 0));
}

template <class Work>
double best_seconds(const Work& work) {
  work();
  return std::min(
      {bench::time_batch(5, work), bench::time_batch(5, work), bench::time_batch(5, work)});
}

double copy_bandwidth() {
  constexpr std::size_t size = std::size_t{1} << 30;
  const bytes from = lz::random::integers<std::uint8_t>(lz::random::key{1}, 0, 255, size);
  bytes to(size);
  return 2 * size / best_seconds([&] {
           cudaMemcpyAsync(to.data(), from.data(), size, cudaMemcpyDeviceToDevice);
         });
}

std::string text_of(const statement& work) {
  std::ostringstream text;
  const auto list = [&](const char* before, const per_axis& values) {
    for (int axis = 0; axis < work.rank; ++axis) {
      text << (axis == 0 ? before : ",") << values.of[axis];
    }
  };
  const auto name = [&](const char* before, const operand& part) {
    list(before, part.strides);
    text << "]+" << part.offset;
  };
  text << work.element_size;
  list(" B (", work.extents);
  name(") [", work.out);
  name(work.what == form::sum ? " = sum([" : " = [", work.sources[0]);
  if (work.what == form::add) {
    name(" + [", work.sources[1]);
  } else if (work.what == form::sum) {
    text << ", " << work.summed_axis << ")";
  }
  return text.str();
}

struct outcome {
  double bytes_a_second;
  bool right;
  std::string method;
};

outcome measure(const statement& work) {
  std::vector<bytes> sources;
  memory arrays{};
  std::int64_t moved = 0;
  std::int64_t out_size = work.element_size;
  with_element_type(work.element_size, [&]<class T>(T* /*type*/) {
    out_size = work.what == form::sum ? sizeof(sum_t<T>) : sizeof(T);
    for (const operand& part : work.sources) {
      moved += bytes_to_move(work, part, sizeof(T), false);
      const lz::view values = lz::view_as<T>(sources.emplace_back(array_for(part, sizeof(T))));
      values(lz::_) = lz::astype<T>(lz::random::integers<int>(lz::random::key{sources.size()}, 0,
                                                              largest_element + 1, values.size()));
      arrays.sources[sources.size() - 1] = values.data();
    }
  });
  moved += bytes_to_move(work, work.out, out_size, true);
  bytes out = array_for(work.out, out_size);
  out = 0;
  arrays.out = out.data();

  const auto run = work.what == form::sum ? run_sum : run_elementwise;
  lz::plan plan;
  run(work, arrays, &plan);
  const double seconds = best_seconds([&] { run(work, arrays, nullptr); });
  return {static_cast<double>(moved) / seconds, is_right(work, arrays),
          std::string(plan.steps.front().method)};
}

void summarise(const char* name, std::vector<double> shares) {
  if (!shares.empty()) {
    std::ranges::sort(shares);
    std::printf("%-12s %3zu statements: median %.0f%%, worst %.0f%%, %td below 60%%\n", name,
                shares.size(), shares[shares.size() / 2], shares.front(),
                std::ranges::lower_bound(shares, 60.0) - shares.begin());
  }
}

} // namespace
} // namespace cliffs

int main(int argc, char** argv) try {
  const int count = argc > 1 ? std::stoi(argv[1]) : 400;
  cliffs::generator statements(argc > 2 ? std::stoull(argv[2]) : 1,
                               (argc > 3 ? std::stoll(argv[3]) : 128) << 20);
  const double copy = cliffs::copy_bandwidth();
  std::printf("cudaMemcpy reads and writes %.0f GB/s. Below: number, share of that, element size,\n"
              "shape, the strides and offset of each operand, and the schedule.\n",
              copy / 1e9);

  std::vector<double> elementwise;
  std::vector<double> sums;
  int wrong = 0;
  for (int number = 0; number < count; ++number) {
    const cliffs::statement work = statements.next();
    const auto [speed, right, method] = cliffs::measure(work);
    (work.what == cliffs::form::sum ? sums : elementwise).push_back(100 * speed / copy);
    wrong += right ? 0 : 1;
    std::printf("%3d %3.0f%% %s; %s%s\n", number, 100 * speed / copy, cliffs::text_of(work).c_str(),
                method.c_str(), right ? "" : "; WRONG");
  }
  cliffs::summarise("element-wise", elementwise);
  cliffs::summarise("sums", sums);
  sums.insert(sums.end(), elementwise.begin(), elementwise.end());
  cliffs::summarise("all", sums);
  std::printf("%d wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

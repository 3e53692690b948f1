#include "run.hpp"

void cliffs::run_sum(const statement& work, const memory& arrays, lz::plan* report) {
  with_types(work, [&]<class T, int Rank>(T* /*type*/, lz::shape<Rank> /*rank*/) {
    const auto out = view_of<sum_t<T>, Rank - 1>(arrays.out, work, work.out, work.summed_axis);
    const auto a = view_of<T, Rank>(arrays.sources[0], work, work.sources[0]);
    assign_or_explain(out, sum(a, work.summed_axis), report);
  });
}

#include "run.hpp"

void cliffs::run_elementwise(const statement& work, const memory& arrays, lz::plan* report) {
  with_types(work, [&]<class T, int Rank>(T* /*type*/, lz::shape<Rank> /*rank*/) {
    const auto out = view_of<T, Rank>(arrays.out, work, work.out);
    const auto a = view_of<T, Rank>(arrays.sources[0], work, work.sources[0]);
    if (work.what == form::copy) {
      assign_or_explain(out, a, report);
    } else {
      const auto b = view_of<T, Rank>(arrays.sources[1], work, work.sources[1]);
      assign_or_explain(out, a + b, report);
    }
  });
}

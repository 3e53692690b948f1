// Writes the scan of a tree that has no reductions or scans of its own.
#pragma once

#include <lazuli/backend/cuda/scan.hpp>
#include <lazuli/backend/host/scan.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/together.hpp>
#include <lazuli/plan/fold_nest.hpp>

#include <concepts>

namespace lazuli::detail {

// A tree in a table of its own, after a spare entry and a destination.
template <class Node>
class lowered_rows {
public:
  using evaluator_type = typename Node::evaluator;

  template <class Target>
  lowered_rows(const Target& target, const Node& source)
      : evaluator(lower(target, source)),
        nest(make_nest(source.shape(), {table_, table_ + count})) {}

  lowered_rows(const lowered_rows&) = delete;
  lowered_rows& operator=(const lowered_rows&) = delete;
  ~lowered_rows() = default;

  // The same loops with the destination first, as the overlap tests expect.
  [[nodiscard]] loop_nest as_statement() const {
    loop_nest plain = nest;
    ++plain.operands.first;
    return plain;
  }

private:
  static constexpr int count = 2 + evaluator_type::facts.operands;

  template <class Target>
  evaluator_type lower(const Target& target, const Node& source) {
    table_[0] = {};
    operand* next = table_ + 1;
    target.lower(next);
    table_[1].use = role::written;
    return source.lower(next);
  }

  operand table_[count];

public:
  const evaluator_type evaluator;
  const loop_nest nest;
};

// The destination of a flat scan, with the shape of what is scanned.
template <bool Flat, class T, int Rank, class Space, int From>
leaf<T, From, Space> with_source_shape(const leaf<T, Rank, Space>& target,
                                       const shape<From>& extents) {
  if constexpr (Flat) {
    layout<From> folded = dense_layout(extents);
    folded.offset = target.layout.offset;
    for (int axis = 0; axis < From; ++axis) {
      folded.strides[axis] *= target.layout.strides[0];
    }
    return target.with_layout(folded);
  } else {
    return target;
  }
}

template <bool Flat, class T, int Rank, class Space, class Scanner, class Node>
void run_scan(const leaf<T, Rank, Space>& whole, const Scanner& scan, const Node& source, int axis,
              plan* report) {
  const auto target = detail::with_source_shape<Flat>(whole, source.shape());
  if (target.size() == 0) {
    return;
  }
  const unsigned scanned = Flat ? every_axis : 1U << (Node::rank - 1 - axis);
  if constexpr (std::same_as<Space, host>) {
    detail::assign(target, source, report);
    const lowered_rows rows(target, target);
    detail::scan_in_place(scan, arrange_in_order(rows.nest, scanned), report);
  } else {
    const setting where{allocate<Space>, target.device_id(), report};
    const lowered_rows rows(target, source);
    const loop_nest plain = rows.as_statement();
    check_destination_of(plain);
    bool hazard = false;
    for (const operand& each : plain.sources()) { // an exclusive scan reads one place back
      hazard =
          hazard || (Scanner::exclusive ? overlaps(plain, plain, each) : is_hazard(plain, each));
    }
    auto results = target;
    if (hazard) {
      results =
          stage<T, Space>(dense_layout(target.shape()), where.device_id, report, overlap_reason);
    }
    const lowered_rows safe(results, source);
    detail::run_in(where, "lazuli: scan", [&] {
      use_operands(where, safe.nest.operands);
      scan_backend<Space>::template run<Flat, Node::rank>(
          scan, arrange_in_order(safe.nest, scanned), safe.evaluator, where);
    });
    if (hazard) {
      detail::assign(target, results, report);
    }
  }
}

} // namespace lazuli::detail

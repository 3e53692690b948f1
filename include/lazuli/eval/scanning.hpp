// Runs the scan of a tree that has no reductions or scans of its own, and if it can the tree around
// it.
#pragma once

#include <lazuli/backend/cuda/generate/scans.hpp>
#include <lazuli/backend/cuda/scan.hpp>
#include <lazuli/backend/host/scan.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/together.hpp>
#include <lazuli/plan/fold_nest.hpp>

#include <bit>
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

// The tree has the destination's shape, and has scans along these axes as maps.
template <class T, int Rank, class Node>
LAZULI_PER_COMPILER bool try_generated_scans(const leaf<T, Rank, device>& target, const Node& tree,
                                             unsigned scanned, plan* report) {
  using evaluator = typename Node::evaluator;
  const lowered_rows rows(target, tree);
  return try_generated_scans(
      rows.as_statement(), scanned,
      {evaluator::facts, record_statement<T, evaluator>, compiles_kernels}, &rows.evaluator,
      {allocate<device>, common_device(target.device_id(), detail::device_of(tree)), report});
}

template <bool Flat, class T, int Rank, class Space, class Scanner, class Node>
LAZULI_PER_COMPILER void run_scan(const leaf<T, Rank, Space>& whole, const Scanner& scan,
                                  const Node& source, int axis, plan* report) {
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
    const auto try_generated = [&]([[maybe_unused]] const auto& to) {
      if constexpr (Scanner::portable && Node::evaluator::facts.unportable == 0) {
        return detail::try_generated_scans(to, detail::as_map(scan, source), scanned, report);
      } else {
        return false;
      }
    };
    if (try_generated(target)) {
      return;
    }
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
    if (!hazard || !try_generated(results)) {
#ifdef __CUDACC__
      const lowered_rows safe(results, source);
      detail::run_in(where, scan_range, [&] {
        use_operands(where, safe.nest.operands);
        scan_backend<Space>::template run<Flat, Node::rank>(
            scan, arrange_in_order(safe.nest, scanned), safe.evaluator, where);
      });
#endif
    }
    if (hazard) {
      detail::assign(target, results, report);
    }
  }
}

// Whether a scan or a call has all its results, as they are, and a destination is the same shape.
template <class Node, int Rank>
bool fills(const Node& node, const shape<Rank>& extents) {
  if constexpr (Node::rank == Rank && decltype(node.results().shape)::rank == Rank) {
    return same_steps(node.layout, node.results()) && node.layout.offset == 0 &&
           extents == node.shape();
  } else {
    return false;
  }
}

// The tree with the scans that could have its shape as maps.
template <class Node>
auto with_scans_as_maps(const Node& root) {
  const auto replace = []<class Terminal>(const Terminal& node) {
    if constexpr (is_scan<Terminal>) {
      if constexpr (decltype(node.function)::portable &&
                    decltype(node.source)::rank == Node::rank && Terminal::rank == Node::rank) {
        return detail::as_map(node.function, node.source);
      } else {
        return node;
      }
    } else {
      return node;
    }
  };
  return detail::replace_terminals(root, replace, detail::child_indices(root));
}

// One kernel does all, if each scan is along one axis and is used where its results lie.
template <class T, int Rank, class Node>
LAZULI_PER_COMPILER bool try_with_scans(const leaf<T, Rank, device>& target, const Node& source,
                                        plan* report) {
  constexpr tree_facts left = decltype(detail::with_scans_as_maps(source))::evaluator::facts;
  if constexpr (Node::rank == Rank && left.staged + left.reductions + left.unportable == 0) {
    unsigned scanned = 0;
    bool fits = source.shape() == target.shape();
    detail::for_each_terminal(source, [&]<class Terminal>(const Terminal& node) {
      if constexpr (is_scan<Terminal>) {
        scanned |= Terminal::flat ? every_axis : 1U << (Rank - 1 - node.axis);
        fits = fits && detail::fills(node, target.shape()) &&
               (Rank <= 1 || std::has_single_bit(scanned));
      }
    });
    return fits &&
           detail::try_generated_scans(target, detail::with_scans_as_maps(source), scanned, report);
  } else {
    return false;
  }
}

} // namespace lazuli::detail

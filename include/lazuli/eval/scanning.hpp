// Runs a scan, alone or with the reductions, scans and maps around it and within it.
#pragma once

#include <lazuli/backend/cuda/generate/scans.hpp>
#include <lazuli/backend/cuda/prebuilt/scan.hpp>
#include <lazuli/backend/host/scan.hpp>
#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/reducing.hpp>
#include <lazuli/plan/row_nest.hpp>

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

// The tree with the scans that could have the shape of what is around them as maps.
template <class Node>
auto with_scans_as_maps(const Node& root) {
  const auto replace = []<class Terminal>(const Terminal& node) {
    if constexpr (is_scan<Terminal>) {
      if constexpr (decltype(node.function)::portable &&
                    decltype(node.source)::rank == Node::rank && Terminal::rank == Node::rank) {
        return detail::as_map(node.function, detail::with_scans_as_maps(node.source));
      } else {
        return node;
      }
    } else if constexpr (is_reduction<Terminal>) {
      return node.with_source(detail::with_scans_as_maps(node.source));
    } else {
      return node;
    }
  };
  return detail::replace_terminals(root, replace, detail::child_indices(root));
}

// Whether the scans and reductions of a tree all take one axis of one shape.
class common_rows {
public:
  // `around` is the shape that the tree is broadcast to.
  template <class Node, int Rank>
  void add(const Node& root, const shape<Rank>& around) {
    detail::for_each_terminal(root, [&, this]<class Terminal>(const Terminal& node) {
      if constexpr (is_scan<Terminal>) {
        are_common_ = are_common_ && detail::fills(node, around);
        add_rows(node.source, Terminal::flat ? every_axis : 1U << node.axis);
      } else if constexpr (is_reduction<Terminal>) {
        add_rows(node.source, node.reduced_axes);
      }
    });
  }

  // The bit of that axis, counted from the innermost, or 0 if there is none.
  [[nodiscard]] unsigned axis() const {
    return are_common_ && std::has_single_bit(axes_)
               ? 1U << (loops_.rank - 1 - std::countr_zero(axes_))
               : 0;
  }

private:
  template <class Source>
  void add_rows(const Source& source, unsigned axes) {
    const loop_nest own = make_nest(source.shape(), {});
    are_common_ =
        are_common_ &&
        (axes_ == 0 || (own.rank == loops_.rank && same_value(own.extents, loops_.extents)));
    axes &= (1U << own.rank) - 1;
    are_common_ = are_common_ && std::has_single_bit(axes);
    axes_ |= axes;
    loops_ = own;
    add(source, source.shape());
  }

  bool are_common_ = true;
  unsigned axes_ = 0;
  loop_nest loops_{};
};

// One kernel does all, if each scan is used where its results lie, and all scans and reductions
// take the same rows.
template <class T, int Rank, class Node>
LAZULI_PER_COMPILER bool try_with_scans(const leaf<T, Rank, device>& target, const Node& source,
                                        plan* report) {
  constexpr tree_facts left = decltype(detail::with_scans_as_maps(source))::evaluator::facts;
  if constexpr (Node::rank == Rank && left.staged + left.unportable == 0) {
    common_rows rows;
    rows.add(source, target.shape());
    if (source.shape() != target.shape() || rows.axis() == 0) {
      return false;
    }
    if constexpr (left.reductions == 0) {
      return detail::try_generated_scans(target, detail::with_scans_as_maps(source), rows.axis(),
                                         report);
    } else {
      return detail::try_reductions_with_scans(target, detail::with_scans_as_maps(source), report);
    }
  } else {
    return false;
  }
}

} // namespace lazuli::detail

// The product of a sparse matrix with a vector or a dense matrix.
#pragma once

#include <lazuli/expr/call.hpp>
#include <lazuli/linalg/operands.hpp>
#include <lazuli/linalg/sparse/csr_matrix.hpp>
#include <lazuli/linalg/sparse/cusparse.hpp>

#include <concepts>

namespace lazuli {
namespace detail {

template <class T, int Rank>
struct sparse_product {
  using value_type = T;

  shape<Rank> results;

  template <class Space, class Index, class Values, class X>
  void run(const leaf<T, Rank, Space>& target, plan* report, const leaf<Index, 1, Space>& starts,
           const leaf<Index, 1, Space>& indices, const Values& values, const X& x) const {
    if (target.size() == 0 || indices.size() == 0) {
      detail::assign(target, scalar<T>{}, report);
      return;
    }
    detail::check_target(target);
    const setting where{allocate<Space>, common_device(target.device_id(), starts.device_id()),
                        report};
    const auto stored = with_dense_rows<Space>(values, where);
    const auto from = with_dense_rows<Space>(x, where);
    const bool overlapping =
        detail::share_memory(target, from) || detail::share_memory(target, stored);
    const bool is_direct = !overlapping && has_dense_rows(target);
    const auto to =
        is_direct ? target
                  : stage<T, Space>(dense_layout(results), where.device_id, report,
                                    overlapping
                                        ? overlap_reason
                                        : "a sparse product cannot write the destination as it is");
    const auto multiply = [&, this] {
      operand table[] = {detail::operand_of(to, role::written), detail::operand_of(from),
                         detail::operand_of(stored), detail::operand_of(starts),
                         detail::operand_of(indices)};
      use_operands(where, {table, table + 5});
      sparse_engine<Space>::multiply(
          sparse_job<T, Index>{results[0], from.shape()[0], indices.size(), to.size() / results[0],
                               starts.data(), indices.data(), stored.data(), from.data(),
                               pitch_of(from), to.data(), pitch_of(to)},
          where);
    };
    detail::take_step(
        report,
        [&] {
          return library_step(sparse_engine<Space>::name, "each row is multiplied as it is stored",
                              to.bytes() + from.bytes() + stored.bytes() + starts.bytes() +
                                  indices.bytes());
        },
        [&] { detail::run_in(where, "lazuli: matmul", multiply); });
    if (!is_direct) {
      detail::assign(target, to, report);
    }
  }

private:
  template <class Leaf>
  static index_t pitch_of(const Leaf& of) {
    return of.shape()[0] > 1 ? of.layout.strides[0] : of.size();
  }

  // A single column must be dense as a whole. cuSPARSE loads 16 bytes at once.
  template <class Leaf>
  static bool has_dense_rows(const Leaf& of) {
    const index_t width = of.size() / of.shape()[0];
    return address_of(detail::operand_of(of)) % 16 == 0 &&
           (width == 1 ? pitch_of(of) == 1
                       : of.layout.strides[Leaf::rank - 1] == 1 && pitch_of(of) >= width);
  }

  template <class Space, class Node>
  static leaf<T, Node::rank, Space> with_dense_rows(const Node& node, const setting& where) {
    const auto* own = detail::array_in<leaf<T, Node::rank, Space>>(node);
    if (own != nullptr && has_dense_rows(*own)) {
      return *own;
    }
    const auto copied = stage<T, Space>(dense_layout(node.shape()), where.device_id, where.report,
                                        "a sparse product cannot read an operand as it is");
    detail::assign(copied, node, where.report);
    return copied;
  }
};

} // namespace detail

/// The dense product, as an expression.
template <class T, class Space, class Index, array_like X>
[[nodiscard]] array_like auto matmul(const csr_matrix<T, Space, Index>& a, const X& x) {
  static_assert(X::rank == 1 || X::rank == 2,
                "lazuli: a csr_matrix multiplies a vector or a matrix");
  if (a.shape(1) != x.shape(0)) {
    detail::fail<shape_error>({"matmul: cannot multiply shapes ", a.shape(), " and ", x.shape()});
  }
  shape<X::rank> results = x.shape();
  results[0] = a.shape(0);
  return detail::as_expression(detail::make_call(
      detail::sparse_product<detail::common_t<decltype(a.values()), X>, X::rank>{results},
      detail::own_node(a.indptr()), detail::own_node(a.indices()), detail::own_node(a.values()),
      detail::own_node(x)));
}

} // namespace lazuli

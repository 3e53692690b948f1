// How the threads of a generated kernel merge their states, always in one order. Only NVRTC
// compiles this, so it is kept as text alone.
#pragma once

namespace lazuli::detail::prelude {

inline constexpr const char* collectives = R"(namespace lazuli::detail {
  struct direct_calls {
    template <class Op, class State>
    LAZULI_INLINE static auto invoke(const Op& op, const State& a, const State& b) { return op(a, b); }
  };

  template <class Op, class State>
  LAZULI_INLINE State merge(const State& a, const State& b) { return merged<direct_calls>(Op{}, a, b); }

  template <class Op, int First, int Count, class State, int N>
  LAZULI_INLINE State merge_range(const State& identity, const State (&each)[N], const bool (&counts)[N]) {
    if constexpr (Count == 1) {
      return counts[First] ? State(each[First]) : State(identity);
    } else {
      constexpr int before = Count <= 4 ? Count - 1 : Count / 2;
      return merge<Op>(merge_range<Op, First, before>(identity, each, counts),
                       merge_range<Op, First + before, Count - before>(identity, each, counts));
    }
  }

  template <class Op, class State, int N>
  LAZULI_INLINE State merge_elements(const State& identity, const State (&each)[N], const bool (&counts)[N]) {
    if constexpr (requires { Op::of_elements(each, counts); }) {
      return Op::of_elements(each, counts);
    } else {
      return merge_range<Op, 0, N>(identity, each, counts);
    }
  }

  template <class Op, class State, int N>
  struct carried {
    running<direct_calls, Op, State> each[N];

    LAZULI_INLINE explicit carried(const State& identity) {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { each[k].start(identity); }
    }

    LAZULI_INLINE void take(State (&totals)[N], const State& identity) {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { each[k].add(Op{}, totals[k]); each[k].settle(); totals[k] = identity; }
    }

    LAZULI_INLINE void give(State (&totals)[N]) const {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { totals[k] = each[k].total(); }
    }
  };

  template <class State>
  struct words_of {
    static constexpr int count = (sizeof(State) + 3) / 4;
    std::uint32_t each[count];

    LAZULI_INLINE static words_of from(State state) {
      if constexpr (sizeof(State) < 4) { return {{std::uint32_t(state)}}; } else { return same_bits<words_of>(state); }
    }

    LAZULI_INLINE State state() const {
      if constexpr (sizeof(State) < 4) { return State(each[0]); } else { return same_bits<State>(*this); }
    }
  };

  template <class State>
  LAZULI_INLINE State from_lane(const State& own, unsigned lane) {
    auto words = words_of<State>::from(own);
    LAZULI_UNROLL for (int w = 0; w < words.count; ++w) { words.each[w] = __shfl_sync(~0U, words.each[w], lane); }
    return words.state();
  }

  template <class Op, int Inner, int Lanes, class State>
  LAZULI_INLINE State merge_in_warp(State own) {
    LAZULI_UNROLL for (int apart = Lanes / 2; apart > 0; apart /= 2) {
      own = merge<Op>(own, from_lane(own, threadIdx.x ^ (apart * Inner)));
    }
    return own;
  }

  template <class Op, int Inner, int Lanes, bool ForAll, class State, int N>
  LAZULI_INLINE void merge_lanes(const State& identity, State (&totals)[N], void* shared) {
    constexpr int in_warp = Inner * Lanes < 32 ? Lanes : 32 / Inner;
    constexpr int warps = Lanes / in_warp;
    LAZULI_UNROLL for (int k = 0; k < N; ++k) { totals[k] = merge_in_warp<Op, Inner, in_warp>(totals[k]); }
    if constexpr (warps > 1) {
      const unsigned inner = threadIdx.x % Inner;
      const unsigned lane = threadIdx.x % 32 / Inner;
      const unsigned warp = threadIdx.x / 32 % warps;
      State* const slots = static_cast<State*>(shared) + threadIdx.x / (32 * warps) * N * (warps + 1) * Inner + inner;
      LAZULI_UNROLL for (int k = 0; k < N; ++k) {
        if (lane == 0) { slots[(k * (warps + 1) + warp) * Inner] = totals[k]; }
      }
      __syncthreads();
      const auto of_all_warps = [&](unsigned k) {
        State total = lane < warps ? State(slots[(k * (warps + 1) + lane) * Inner]) : State(identity);
        LAZULI_UNROLL for (int next = in_warp; next < warps; next += in_warp) {
          total = merge<Op>(total, State(slots[(k * (warps + 1) + next + lane) * Inner]));
        }
        return merge_in_warp<Op, Inner, (warps < in_warp ? warps : in_warp)>(total);
      };
      if constexpr (N == 1 && warps <= in_warp) {
        totals[0] = of_all_warps(0);
      } else {
        for (unsigned k = warp; k < N; k += warps) {
          const State total = of_all_warps(k);
          if (lane == 0) { slots[(k * (warps + 1) + warps) * Inner] = total; }
        }
        __syncthreads();
        LAZULI_UNROLL for (int k = 0; k < N; ++k) { totals[k] = slots[(k * (warps + 1) + warps) * Inner]; }
        return;
      }
    }
    if constexpr (ForAll && in_warp > 1) {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { totals[k] = from_lane(totals[k], threadIdx.x & ~((in_warp - 1) * Inner)); }
    }
  }

  template <int Inner, int Lanes, int Words>
  struct partial_results {
    std::uint32_t* ticket;
    volatile std::uint32_t* words;
    unsigned splits;

    LAZULI_INLINE partial_results(std::uint32_t* workspace, unsigned group, unsigned count)
        : ticket(workspace + group), words(workspace + max_tickets + group * count * Words * Inner + threadIdx.x % Inner), splits(count) {}

    template <class State, int N>
    LAZULI_INLINE void put(int first, unsigned split, const State (&totals)[N]) const {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) {
        const auto own = words_of<State>::from(totals[k]);
        LAZULI_UNROLL for (int w = 0; w < own.count; ++w) {
          if (threadIdx.x < Inner) { words[((first + k * own.count + w) * splits + split) * Inner] = own.each[w]; }
        }
      }
    }

    LAZULI_INLINE bool is_last_block() const {
      bool last = false;
      if (threadIdx.x < 32) {
        __threadfence();
        __syncwarp();
        last = threadIdx.x == 0 && atomicInc(ticket, splits - 1) == splits - 1;
        __threadfence();
      }
      return __syncthreads_or(last) != 0;
    }

    template <class Op, class State, int N>
    LAZULI_INLINE void take(int first, const State& identity, State (&totals)[N]) const {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { totals[k] = identity; }
      constexpr int at_once = Inner == 1 ? (Words <= 12 ? 2 : 1) : (Words <= 2 ? 8 : (Words <= 6 ? 4 : (Words <= 12 ? 2 : 1)));
      _Pragma("unroll 1") for (unsigned split = threadIdx.x / Inner; split < splits; split += at_once * Lanes) {
        words_of<State> others[at_once][N];
        LAZULI_UNROLL for (int i = 0; i < at_once; ++i) {
          LAZULI_UNROLL for (int k = 0; k < N; ++k) {
            others[i][k] = words_of<State>::from(identity);
            LAZULI_UNROLL for (int w = 0; w < others[i][k].count; ++w) {
              if (split + i * Lanes < splits) { others[i][k].each[w] = words[((first + k * others[i][k].count + w) * splits + split + i * Lanes) * Inner]; }
            }
          }
        }
        LAZULI_UNROLL for (int i = 0; i < at_once * N; ++i) { totals[i % N] = merge<Op>(totals[i % N], others[i / N][i % N].state()); }
      }
    }
  };
})";

} // namespace lazuli::detail::prelude

// How the threads of a generated kernel scan. Only NVRTC compiles this, so it is kept as text
// alone.
//
// Each block publishes its total, and the last of each group of as many blocks as a row has lanes
// that of the group, and so on upward. A block then reads one total for each lane on each level. So
// none waits for a chain of others, a run repeats bit for bit, and the error is that of a pairwise
// sum. A word is published together with a flag, in memory that starts as zeros.
#pragma once

namespace lazuli::detail::prelude {

inline constexpr const char* scan_collectives = R"(namespace lazuli::detail {
  template <class Op, int Inner, int Lanes, bool Exclusive, class State, int N, int Tiles, int Width>
  LAZULI_INLINE void scan_lanes(const State& identity, State (&each)[N][Tiles][Width], State (&starts)[N], State (&totals)[N], void* shared) {
    constexpr int in_warp = Inner * Lanes < 32 ? Lanes : 32 / Inner;
    constexpr int warps = Lanes / in_warp;
    const unsigned lane = threadIdx.x / Inner % in_warp;
    LAZULI_UNROLL for (int k = 0; k < N; ++k) {
      starts[k] = totals[k] = identity;
      LAZULI_UNROLL for (int tile = 0; tile < Tiles; ++tile) {
        State (&own)[Width] = each[k][tile];
        LAZULI_UNROLL for (int i = 1; i < Width; ++i) { own[i] = merge<Op>(own[i - 1], own[i]); }
        State so_far = own[Width - 1];
        State before = totals[k];
        if constexpr (requires { Op::takes_flags; } && in_warp == 32 && Width == 1) {
          const unsigned flags = __ballot_sync(~0U, so_far != 0);
          before += __popc(flags & ((1U << lane) - 1));
          so_far = __popc(flags);
        } else if constexpr (in_warp > 1) {
          LAZULI_UNROLL for (int apart = 1; apart < in_warp; apart *= 2) {
            const State other = from_lane(so_far, threadIdx.x - apart * Inner);
            so_far = lane >= apart ? merge<Op>(other, so_far) : so_far;
          }
          const State other = from_lane(so_far, threadIdx.x - Inner);
          before = lane > 0 ? merge<Op>(before, other) : before;
          so_far = from_lane(so_far, threadIdx.x | ((in_warp - 1) * Inner));
        }
        totals[k] = merge<Op>(totals[k], so_far);
        LAZULI_UNROLL for (int i = Width - 1; i >= 0; --i) {
          own[i] = i < Exclusive ? before : merge<Op>(before, own[i < Exclusive ? 0 : i - Exclusive]);
        }
      }
    }
    if constexpr (warps > 1) {
      const unsigned warp = threadIdx.x / 32 % warps;
      State* const slots = static_cast<State*>(shared) + threadIdx.x / (32 * warps) * N * warps * Inner + threadIdx.x % Inner;
      LAZULI_UNROLL for (int k = 0; k < N; ++k) {
        if (lane == 0) { slots[(k * warps + warp) * Inner] = totals[k]; }
      }
      __syncthreads();
      LAZULI_UNROLL for (int k = 0; k < N; ++k) {
        totals[k] = slots[k * warps * Inner];
        LAZULI_UNROLL for (int next = 1; next < warps; ++next) {
          starts[k] = next == warp ? totals[k] : starts[k];
          totals[k] = merge<Op>(totals[k], State(slots[(k * warps + next) * Inner]));
        }
      }
    }
  }

  template <class Op, class State, int N, int Tiles, int Width>
  LAZULI_INLINE void start_from(const State (&starts)[N], State (&each)[N][Tiles][Width]) {
    LAZULI_UNROLL for (int k = 0; k < N; ++k) {
      LAZULI_UNROLL for (int i = 0; i < Tiles * Width; ++i) {
        each[k][i / Width][i % Width] = merge<Op>(starts[k], each[k][i / Width][i % Width]);
      }
    }
  }

  template <int Inner, int Lanes, int Words>
  struct earlier_blocks {
    volatile std::uint64_t* words;
    unsigned split;
    unsigned splits;

    LAZULI_INLINE earlier_blocks(std::uint32_t* workspace, unsigned group, unsigned own, unsigned count)
        : words(reinterpret_cast<std::uint64_t*>(workspace) + group * totals_published(count, Lanes) * Words * Inner + threadIdx.x % Inner), split(own), splits(count) {}

    template <class State, int N>
    LAZULI_INLINE void publish(index_t entry, int first, const State (&totals)[N]) const {
      LAZULI_UNROLL for (int k = 0; k < N; ++k) {
        const auto own = words_of<State>::from(totals[k]);
        LAZULI_UNROLL for (int w = 0; w < own.count; ++w) {
          if (threadIdx.x < Inner) { words[(entry * Words + first + k * own.count + w) * Inner] = own.each[w] | 1UL << 32; }
        }
      }
    }

    template <class Op, class State, int N>
    LAZULI_INLINE void wait_and_add(index_t entry, int first, State (&sums)[N]) const {
      words_of<State> others[N];
      for (bool ready = false; !ready;) {
        ready = true;
        LAZULI_UNROLL for (int w = 0; w < N * others[0].count; ++w) {
          const std::uint64_t seen = words[(entry * Words + first + w) * Inner];
          others[w / others[0].count].each[w % others[0].count] = std::uint32_t(seen);
          ready = ready && seen >> 32 != 0;
        }
      }
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { sums[k] = merge<Op>(others[k].state(), sums[k]); }
    }

    template <class Op, class State, int N>
    LAZULI_INLINE void add_to(State (&starts)[N], int first, const State& identity, const State (&totals)[N], void* shared) const {
      publish(split, first, totals);
      State sums[N];
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { sums[k] = identity; }
      bool ends_group = true;
      for (unsigned place = split, level = 0, count = splits; place != 0; place /= Lanes, count /= Lanes) {
        const unsigned lane = threadIdx.x / Inner;
        if (lane < place % Lanes) { wait_and_add<Op>(level + place / Lanes * Lanes + lane, first, sums); }
        level += count;
        ends_group = ends_group && place % Lanes == Lanes - 1;
        if (ends_group) {
          State group[N];
          LAZULI_UNROLL for (int k = 0; k < N; ++k) { group[k] = lane == Lanes - 1 ? totals[k] : sums[k]; }
          merge_lanes<Op, Inner, Lanes, false>(identity, group, shared);
          publish(level + place / Lanes, first, group);
          __syncthreads();
        }
      }
      merge_lanes<Op, Inner, Lanes, true>(identity, sums, shared);
      LAZULI_UNROLL for (int k = 0; k < N; ++k) { starts[k] = merge<Op>(sums[k], starts[k]); }
    }
  };
})";

} // namespace lazuli::detail::prelude

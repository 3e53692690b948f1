// Arrays, views, element-wise expressions and copies: the part that compiles fastest.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/array/wrap.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/bitwise.hpp>
#include <lazuli/ops/complex.hpp>
#include <lazuli/ops/compound.hpp>
#include <lazuli/ops/copy.hpp>
#include <lazuli/ops/division.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/fill.hpp>
#include <lazuli/ops/floating.hpp>
#include <lazuli/ops/fuse.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/math.hpp>
#include <lazuli/ops/pairs.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/rearrange.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/synchronize.hpp>

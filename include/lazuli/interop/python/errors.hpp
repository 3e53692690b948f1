// Lazuli's exceptions as Python's.
#pragma once

#include <nanobind/nanobind.h>

#include <lazuli/base/error.hpp>

#include <exception>

namespace lazuli::python {

/// Call this once in a module, for `ValueError`, `IndexError`, `OSError` and `MemoryError` in place
/// of `RuntimeError`.
inline void translate_errors() {
  nanobind::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const shape_error& cause) {
      PyErr_SetString(PyExc_ValueError, cause.what());
    } catch (const value_error& cause) {
      PyErr_SetString(PyExc_ValueError, cause.what());
    } catch (const format_error& cause) {
      PyErr_SetString(PyExc_ValueError, cause.what());
    } catch (const index_error& cause) {
      PyErr_SetString(PyExc_IndexError, cause.what());
    } catch (const file_error& cause) {
      PyErr_SetString(PyExc_OSError, cause.what());
    } catch (const out_of_memory& cause) {
      PyErr_SetString(PyExc_MemoryError, cause.what());
    }
  });
}

} // namespace lazuli::python

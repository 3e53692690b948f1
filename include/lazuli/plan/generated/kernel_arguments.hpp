// The values of a generated kernel's parameters, laid out as the members of a struct.
#pragma once

#include <lazuli/program/program.hpp>

#include <string>

namespace lazuli::detail {

struct kernel_argument {
  const symbol* type;
  index_t offset;
  const void* constant; // where in the statement it came from, if it is a constant
  bool shareable;
  bool in_temporary = false; // it is an offset, to which a launch adds the address of that
};

struct kernel_arguments {
  std::string bytes;
  list_of<kernel_argument> all;

  // Returns its number. One that is `shareable` takes the place of an equal one that is too.
  int add(const symbol* type, const void* from, bool shareable, const void* constant = nullptr) {
    const auto size = static_cast<std::size_t>(type->size);
    for (int number = 0; number < all.count() && (shareable || constant != nullptr); ++number) {
      const kernel_argument& each = all[number];
      if (each.type == type && each.shareable == shareable && each.constant == constant &&
          bytes.compare(static_cast<std::size_t>(each.offset), size, static_cast<const char*>(from),
                        size) == 0) {
        return number;
      }
    }
    pad_to(type->alignment);
    all.push_back({type, static_cast<index_t>(bytes.size()), constant, shareable});
    add_bytes(bytes, from, type->size);
    return all.count() - 1;
  }

  // Adds the padding at the end of the struct.
  void finish() {
    for (const kernel_argument& each : all) {
      pad_to(each.type->alignment);
    }
  }

private:
  void pad_to(index_t alignment) {
    bytes.resize(static_cast<std::size_t>(divide_up(static_cast<index_t>(bytes.size()), alignment) *
                                          alignment));
  }
};

} // namespace lazuli::detail

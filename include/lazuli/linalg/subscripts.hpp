// Reads the subscripts of `einsum`, at compile time.
#pragma once

#include <lazuli/linalg/contraction.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lazuli::detail {

template <std::size_t Size>
struct fixed_text {
  char characters[Size]{};

  constexpr fixed_text(const char (&given)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) {
      characters[i] = given[i];
    }
  }

  [[nodiscard]] constexpr std::string_view view() const { return {characters, Size - 1}; }
};

// The letters of one operand's axes, a byte each from the lowest on. The axes of an ellipsis have
// digits, of which the last is '8'.
enum class letters : std::uint64_t {};

constexpr char letter_at(letters all, int axis) {
  return axis < max_rank ? static_cast<char>(static_cast<std::uint64_t>(all) >> 8 * axis) : '\0';
}

// The place of a letter, or else their number.
constexpr int place_of(letters all, char letter) {
  int axis = 0;
  while (letter_at(all, axis) != letter && letter_at(all, axis) != '\0') {
    ++axis;
  }
  return axis;
}

constexpr int count_of(letters all) { return place_of(all, '\0'); }
constexpr bool has_letter(letters all, char letter) {
  return place_of(all, letter) < count_of(all);
}

// Not a constant expression, so that a compiler names it.
inline void einsum_would_need_more_than_8_axes() {}

constexpr letters followed_by(letters all, char letter) {
  if (count_of(all) == max_rank) {
    einsum_would_need_more_than_8_axes();
  }
  return letters{static_cast<std::uint64_t>(all) | static_cast<std::uint64_t>(letter)
                                                       << 8 * count_of(all)};
}

// `first`, and then those of `more` that are new and that one of `among` has.
template <class... Among>
constexpr letters extended(letters first, letters more, Among... among) {
  for (int axis = 0; axis < count_of(more); ++axis) {
    const char letter = letter_at(more, axis);
    if (!has_letter(first, letter) && (has_letter(among, letter) || ...)) {
      first = followed_by(first, letter);
    }
  }
  return first;
}

// Those of `all` that `others` lacks.
constexpr letters without(letters all, letters others) {
  letters rest{};
  for (int axis = 0; axis < count_of(all); ++axis) {
    rest = has_letter(others, letter_at(all, axis))
               ? rest
               : extended(rest, followed_by({}, letter_at(all, axis)), all);
  }
  return rest;
}

constexpr axis_labels labels_of(letters own, letters kept, letters summed) {
  axis_labels labels{};
  for (int axis = 0; axis < count_of(own); ++axis) {
    const char letter = letter_at(own, axis);
    labels[static_cast<std::size_t>(axis)] = has_letter(kept, letter)
                                                 ? place_of(kept, letter)
                                                 : count_of(kept) + place_of(summed, letter);
  }
  return labels;
}

enum class subscripts_fault : std::uint8_t {
  none,
  character,
  operand_count,
  rank,
  repeated,
  unknown,
  ellipsis
};

template <std::size_t Count>
class subscripts {
public:
  constexpr subscripts(std::string_view text, const std::array<int, Count>& ranks) {
    const std::size_t arrow = text.find("->");
    std::string_view inputs = text.substr(0, arrow);
    for (std::size_t i = 0; i < Count; ++i) {
      const std::size_t comma = inputs.find(',');
      require((comma == std::string_view::npos) == (i + 1 == Count),
              subscripts_fault::operand_count);
      const std::string_view own = inputs.substr(0, comma);
      const int unnamed =
          own.find("...") == std::string_view::npos ? 0 : most(ranks[i] - count_of(read(own, 0)));
      operands[i] = read(own, unnamed);
      require(count_of(operands[i]) == ranks[i], subscripts_fault::rank);
      most_unnamed_ = most(most_unnamed_, unnamed);
      inputs.remove_prefix(comma == std::string_view::npos ? 0 : comma + 1);
    }
    if (arrow == std::string_view::npos) {
      find_result();
    } else {
      read_result(text.substr(arrow + 2));
    }
  }

  subscripts_fault fault = subscripts_fault::none;
  std::array<letters, Count> operands{};
  letters result{};

private:
  constexpr void require(bool holds, subscripts_fault otherwise) {
    fault = holds || fault != subscripts_fault::none ? fault : otherwise;
  }

  constexpr letters read(std::string_view text, int unnamed) {
    letters all{};
    for (bool has_ellipsis = false; !text.empty(); text.remove_prefix(1)) {
      if (text.starts_with("...") && !has_ellipsis) {
        has_ellipsis = true;
        text.remove_prefix(2);
        for (int back = unnamed; back > 0; --back) {
          all = followed_by(all, static_cast<char>('9' - back));
        }
      } else if ((text[0] >= 'a' && text[0] <= 'z') || (text[0] >= 'A' && text[0] <= 'Z')) {
        all = followed_by(all, text[0]);
      } else {
        require(text[0] == ' ', subscripts_fault::character);
      }
    }
    return all;
  }

  [[nodiscard]] constexpr int uses_of(char letter) const {
    int uses = 0;
    for (const letters each : operands) {
      for (int axis = 0; axis < count_of(each); ++axis) {
        uses += letter_at(each, axis) == letter ? 1 : 0;
      }
    }
    return uses;
  }

  // The ellipsis, and then the letters that occur once, in their order.
  constexpr void find_result() {
    result = read("...", most_unnamed_);
    for (char letter = 'A'; letter <= 'z'; ++letter) {
      result = uses_of(letter) == 1 ? followed_by(result, letter) : result;
    }
  }

  constexpr void read_result(std::string_view text) {
    result = read(text, most_unnamed_);
    require(most_unnamed_ == 0 || has_letter(result, '8'), subscripts_fault::ellipsis);
    for (int axis = 0; axis < count_of(result); ++axis) {
      require(place_of(result, letter_at(result, axis)) == axis, subscripts_fault::repeated);
      require(uses_of(letter_at(result, axis)) > 0, subscripts_fault::unknown);
    }
  }

  int most_unnamed_ = 0;
};

template <subscripts_fault Fault>
constexpr bool check_subscripts() {
  using fault = subscripts_fault;
  static_assert(Fault != fault::character,
                "lazuli: einsum takes letters, commas, one -> and one ... for each operand");
  static_assert(Fault != fault::operand_count,
                "lazuli: einsum needs as many groups of letters before -> as it has operands");
  static_assert(Fault != fault::rank,
                "lazuli: einsum needs one letter for each axis of an operand, or ... for the rest");
  static_assert(Fault != fault::repeated, "lazuli: the result of einsum has a letter twice");
  static_assert(Fault != fault::unknown,
                "lazuli: the result of einsum has a letter that no operand has");
  static_assert(Fault != fault::ellipsis,
                "lazuli: the result of einsum needs the ... that an operand has");
  return Fault == fault::none;
}

} // namespace lazuli::detail

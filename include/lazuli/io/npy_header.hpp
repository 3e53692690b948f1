// The header of a .npy file: a magic string, a version, a length, and a Python dictionary.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/io/file.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lazuli::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct npy_header {
  std::string type; // NumPy's `descr`, such as "<f4"
  bool fortran_order = false;
  std::vector<index_t> extents;

  [[nodiscard]] std::string shape_text() const {
    return text_from({{extents.data(), static_cast<int>(extents.size())}});
  }
};

class npy_parser {
public:
  npy_parser(std::string_view text, const input_file& file) : text_(text), file_(file) {}

  npy_header parse() {
    npy_header header;
    bool seen[3] = {};
    expect("{");
    list_until("}", [&, this] {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        if (accept("[")) {
          file_.refuse({"it holds a structured type, which has no element type here"});
        }
        header.type = quoted();
        seen[0] = true;
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        expect(header.fortran_order ? "" : "False");
        seen[1] = true;
      } else if (key == "shape") {
        expect("(");
        header.extents.clear();
        list_until(")", [&, this] { header.extents.push_back(extent()); });
        seen[2] = true;
      } else {
        malformed("the key descr, fortran_order or shape");
      }
    });
    if (!(seen[0] && seen[1] && seen[2])) {
      malformed("all of the keys descr, fortran_order and shape");
    }
    if (accept("") && at_ != text_.size()) {
      malformed("nothing more");
    }
    return header;
  }

private:
  [[noreturn]] void malformed(std::string_view wanted) const {
    file_.refuse({"its header is malformed: expected ", wanted, " at byte ", at_});
  }

  bool accept(std::string_view token) {
    while (at_ < text_.size() &&
           std::string_view(" \t\r\n").find(text_[at_]) != std::string_view::npos) {
      ++at_;
    }
    const bool found = text_.substr(at_).starts_with(token);
    at_ += found ? token.size() : 0;
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      malformed(token);
    }
  }

  template <class Item>
  void list_until(std::string_view end, const Item& item) {
    while (!accept(end)) {
      item();
      if (!accept(",")) {
        expect(end);
        return;
      }
    }
  }

  std::string_view quoted() {
    // Longer than any key or type, and short enough to show in a message.
    constexpr std::size_t longest = 32;
    const std::size_t end = accept("'") || accept("\"") ? text_.find(text_[at_ - 1], at_) : 0;
    if (end < at_ || end - at_ > longest) {
      malformed("a short string");
    }
    const std::string_view content = text_.substr(at_, end - at_);
    at_ = end + 1;
    return content;
  }

  index_t extent() {
    accept("");
    const std::size_t start = at_;
    index_t value = 0;
    for (; at_ < text_.size() && text_[at_] >= '0' && text_[at_] <= '9'; ++at_) {
      if (value > (INT64_MAX - 9) / 10) {
        file_.refuse({"its shape has an extent that does not fit in 64 bits"});
      }
      value = value * 10 + (text_[at_] - '0');
    }
    if (at_ == start) {
      malformed("an extent of 0 or more");
    }
    accept("L"); // as Python 2 wrote
    return value;
  }

  std::string_view text_;
  const input_file& file_;
  std::size_t at_ = 0;
};

inline npy_header read_npy_header(input_file& file) {
  // Only structured types come near it.
  constexpr index_t longest_header = index_t{1} << 20;

  std::string text(static_cast<std::size_t>(smaller(file.remaining(), npy_magic.size())), '\0');
  file.read(text.data(), std::ssize(text), "magic string");
  if (text != npy_magic) {
    file.refuse({npy_magic.starts_with(text) ? "the file is truncated: it ends before its header"
                 : text.starts_with("PK")    ? "it is not a .npy file, but a zip or .npz archive"
                                             : "it is not a .npy file"});
  }
  std::uint8_t version[2] = {};
  file.read(version, 2, "version");
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    file.refuse({"its format version is ", version[0], ".", version[1], ", not 1.0, 2.0 or 3.0"});
  }
  std::uint8_t bytes[4] = {};
  file.read(bytes, version[0] == 1 ? 2 : 4, "header length");
  const index_t length = bytes[0] + (bytes[1] << 8) + (bytes[2] << 16) + (index_t{bytes[3]} << 24);
  file.require(length, "header");
  if (length > longest_header) {
    file.refuse({"its header of ", length, " bytes is too long to be that of a plain array"});
  }
  text.resize(static_cast<std::size_t>(length));
  file.read(text.data(), length, "header");
  return npy_parser(text, file).parse();
}

// Version 1.0, padded so that the data starts on a multiple of 64 bytes.
inline void write_npy_header(output_file& file, const npy_header& header) {
  std::string text = text_from({"{'descr': '", header.type,
                                "', 'fortran_order': ", header.fortran_order ? "True" : "False",
                                ", 'shape': ", header.shape_text(), ", }"});
  const std::size_t prefix = npy_magic.size() + 4;
  text.append(63 - (prefix + text.size()) % 64, ' ') += '\n';
  const char rest[] = {1, 0, static_cast<char>(text.size() % 256),
                       static_cast<char>(text.size() / 256)};
  text = std::string(npy_magic).append(rest, sizeof(rest)) + text;
  file.write(text.data(), std::ssize(text));
}

} // namespace lazuli::detail

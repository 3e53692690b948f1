// Takes the text of portable code apart into declarations, and lays one out for people to read.
// The preprocessor has left it on one line. This knows only as much C++ as portable code needs.
#pragma once

#include <lazuli/program/share_constants.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace lazuli::detail {

struct declaration {
  std::string_view space;
  std::string_view name; // empty if it declares several
  std::string_view text;
};

inline bool is_in_word(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Removes a word, a string literal or one other character from the front, and the space before it.
inline std::string_view take_token(std::string_view& text) {
  while (!text.empty() && (text[0] == ' ' || text[0] == '\n')) {
    text.remove_prefix(1);
  }
  std::size_t length = text.empty() ? 0 : (text[0] == '"' ? text.find('"', 1) + 1 : 1);
  while (length < text.size() && is_in_word(text[0]) && is_in_word(text[length])) {
    ++length;
  }
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

inline std::string_view next_token(std::string_view text) { return take_token(text); }

// Removes tokens up to the one that closes a bracket which has just been taken.
inline void skip_brackets(std::string_view& text, std::string_view open, std::string_view close) {
  for (int depth = 1; depth > 0;) {
    const std::string_view token = take_token(text);
    depth += token == open ? 1 : (token == close ? -1 : 0);
  }
}

inline std::string_view declared_name(std::string_view text) {
  if (text.starts_with("enum") && !text.starts_with("enum class")) {
    return {};
  }
  for (std::string_view last; !text.empty();) {
    const std::string_view token = take_token(text);
    if (token == "<") {
      skip_brackets(text, "<", ">");
    } else if (token == "(" && (last == "alignas" || last == "requires")) {
      skip_brackets(text, "(", ")");
    } else if (token == ":" && text.starts_with(":")) {
      take_token(text);
    } else if (token == "(" || token == "{" || token == "=" || token == ":") {
      return last;
    } else {
      last = token;
    }
  }
  return {};
}

// The block is one namespace.
inline void add_declarations(std::string_view block, list_of<declaration>& all) {
  take_token(block);
  const std::string_view space = block.substr(1, block.find(" {") - 1);
  block.remove_prefix(block.find('{') + 1);
  while (next_token(block) != "}") {
    const char* const start = next_token(block).data();
    for (std::string_view token; token != ";";) {
      token = take_token(block);
      if (token == "{") {
        skip_brackets(block, "{", "}");
        token = next_token(block) == ";" ? take_token(block) : ";";
      }
    }
    const std::string_view text(start, static_cast<std::size_t>(block.data() - start));
    all.push_back({space, declared_name(text), text});
  }
}

// A math function of the standard library does not call for the functor of the same name.
inline void add_names(std::string_view text, numbering& names) {
  for (bool standard = false; !text.empty();) {
    const std::string_view token = take_token(text);
    if (!token.empty() && is_in_word(token[0]) && !(standard && text.starts_with("("))) {
      names.try_emplace(std::string(token), 0);
    }
    standard = token == "std" || (standard && token == ":");
  }
}

// A statement on each line. Braces that hold none, as those of a list of values do, stay in line.
inline std::string laid_out(std::string_view text) {
  std::string lines;
  std::string open; // the brackets around this token; a '{' in it holds statements
  std::size_t indent = 0;
  for (bool new_line = false; !text.empty();) {
    const bool spaced = text[0] == ' ' || text[0] == '\n';
    const std::string_view token = take_token(text);
    const bool ends_block = token == "}" && open.back() == '{';
    indent -= ends_block ? 2 : 0;
    if (new_line || ends_block) {
      lines.append("\n").append(indent, ' ');
    } else if (spaced) {
      lines += ' ';
    }
    lines += token;
    if (token == "{") {
      std::string_view rest = text;
      skip_brackets(rest, "{", "}");
      open += text.find(';') < text.size() - rest.size() ? '{' : '[';
      indent += open.back() == '{' ? 2U : 0U;
    } else if (token == "(") {
      open += '(';
    } else if (token == "}" || token == ")") {
      open.pop_back();
    }
    const std::string_view next = next_token(text);
    const bool after_block =
        ends_block || lines.ends_with("})") || lines.ends_with(" {}") || lines.ends_with("{ }");
    new_line =
        !open.empty() && open.back() == '{' &&
        (token == "{" || token == ";" ||
         (after_block && next != "else" && !next.empty() && (next == "[" || is_in_word(next[0]))));
  }
  return lines + "\n";
}

} // namespace lazuli::detail

#include "app/cli/terminal.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/core.h>

#include "model/base/text.hpp"

namespace twinrack::cli {
namespace {

std::string printable(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
    const bool is_c0 = (byte(i) < ' ' && text[i] != '\n' && text[i] != '\t') || byte(i) == 0x7f;
    const bool is_c1 = byte(i) == 0xc2 && byte(i + 1) >= 0x80 && byte(i + 1) < 0xa0;
    if (is_c1) ++i;
    result += is_c0 || is_c1 ? fmt::format("\\x{:02x}", byte(i)) : std::string(1, text[i]);
  }
  return result;
}

void print_aside(std::string_view label, std::string_view message) {
  std::fputs(printable(fmt::format("{}: {}\n", label, message)).c_str(), stderr);
}

}  // namespace

void print_result(std::string_view text) { print_bytes(printable(text)); }

void print_bytes(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_diagnostic(std::string_view text) { std::fputs(printable(text).c_str(), stderr); }

void print_error(std::string_view message) { print_aside("error", message); }

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) print_aside("note", note);
}

void print_left_out(const std::vector<LeftOut>& left_out) {
  for (const LeftOut& group : left_out) print_aside("left out", describe(group));
}

std::string describe(const LeftOut& left_out) {
  std::string text = fmt::format("{}: {}", counted(left_out.count, "job"), left_out.cause);
  if (left_out.first_place.empty()) return text;
  return fmt::format("{} ({} {})", text, left_out.count == 1 ? "at" : "the first at", left_out.first_place);
}

}  // namespace twinrack::cli

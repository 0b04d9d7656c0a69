#include "model/formats/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <new>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>
#include <zlib.h>

namespace twinrack {
namespace {

constexpr std::size_t mebibyte = 1U << 20U;
/// Some ten million sacct records. It also keeps line numbers within an int.
constexpr std::size_t max_file_size = 2'000 * mebibyte;
/// Job logs pack about 10 to 1. Past this size, a file that packs over 100 to 1 is taken for a gzip bomb.
constexpr std::size_t freely_unpacked = 64 * mebibyte;
constexpr std::size_t max_packing_ratio = 100;

bool is_utf16(std::string_view bytes) { return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"); }

void check_size(std::size_t size, Location where) {
  if (size <= max_file_size) return;
  throw InputError(where, fmt::format("is over the limit of {} MB; split it", max_file_size / mebibyte));
}

void check_packing(gzFile file, std::size_t unpacked, Location where) {
  if (unpacked <= freely_unpacked || gzdirect(file) != 0) return;
  const auto packed = static_cast<std::size_t>(std::max<z_off_t>(gzoffset(file), 0));  // Unknown for a pipe.
  if (unpacked / max_packing_ratio <= packed) return;
  throw InputError(where, fmt::format("unpacks to over {} MB, far more than its size suggests; if you trust it, "
                                      "unpack it first with gunzip",
                                      freely_unpacked / mebibyte));
}

void check_is_text(std::string_view part, Location where) {
  if (part.find('\0') == std::string_view::npos) return;
  throw InputError(where, "is not a text file; save it as plain text in UTF-8 (gzip is the only packing read)");
}

void check_read(gzFile file, Location where) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_OK) return;
  if (status == Z_ERRNO) throw InputError(where, fmt::format("cannot be read: {}", std::strerror(errno)));
  throw InputError(where, fmt::format("the gzip data is {}; copy or download the file again",
                                      status == Z_BUF_ERROR ? "cut short" : "damaged"));
}

std::string read_bytes(const std::filesystem::path& path, Location where) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw InputError(where, fmt::format("cannot be opened: {}; check the path", std::strerror(errno)));

  constexpr unsigned chunk = 64 * 1024;
  std::string bytes;
  std::error_code not_regular;
  if (const std::size_t size = std::filesystem::file_size(path, not_regular); !not_regular) {
    check_size(size, where);
    bytes.reserve(size + chunk);
  }
  for (int got = chunk; got == chunk;) {
    const std::size_t before = bytes.size();
    bytes.resize(before + chunk);
    got = gzread(file.get(), &bytes[before], chunk);
    check_read(file.get(), where);
    bytes.resize(before + got);
    if (!is_utf16(bytes)) check_is_text(std::string_view(bytes).substr(before), where);
    check_packing(file.get(), bytes.size(), where);
    check_size(bytes.size(), where);
  }
  return bytes;
}

std::string from_utf16(std::string_view bytes, Location where) {
  const std::size_t high = bytes.starts_with("\xFF") ? 1 : 0;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(byte(2 * i + high) << 8U | byte(2 * i + 1 - high));
  }
  std::string text = boost::locale::conv::utf_to_utf<char>(units);
  check_is_text(text, where);
  return text;
}

bool is_ascii(std::string_view text) {
  std::uint64_t all = 0;
  for (; text.size() >= sizeof all; text.remove_prefix(sizeof all)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof word);
    all |= word;
  }
  for (const char c : text) all |= static_cast<unsigned char>(c);
  return (all & 0x8080'8080'8080'8080U) == 0;
}

/// Slurm stores job names as bytes, so one log can mix encodings. A byte that is not UTF-8 is read as Latin-1.
std::string as_valid_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string valid;
  valid.reserve(text.size());
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* const first = at;
    utf::code_point point = utf::utf_traits<char>::decode(at, end);
    if (point == utf::illegal || point == utf::incomplete) {
      point = static_cast<unsigned char>(*first);
      at = first + 1;
    }
    utf::utf_traits<char>::encode(point, std::back_inserter(valid));
  }
  return valid;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r') {
      text[kept++] = text[i];
    } else if (text[i + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
}

}  // namespace

TextFile read_text_file(const std::filesystem::path& path) {
  TextFile file{path};
  try {
    file.text = read_bytes(path, file.at());
    if (is_utf16(file.text)) {
      file.text = from_utf16(file.text, file.at());
    } else if (!is_ascii(file.text)) {
      file.text = as_valid_utf8(file.text);
    }
  } catch (const std::bad_alloc&) {
    throw InputError(file.at(), "does not fit in the memory available; split it");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (file.text.starts_with(byte_order_mark)) file.text.erase(0, byte_order_mark.size());
  unify_line_ends(file.text);
  return file;
}

}  // namespace twinrack

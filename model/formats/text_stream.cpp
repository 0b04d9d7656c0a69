#include "model/formats/text_stream.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include <boost/algorithm/string/erase.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>
#include <zlib.h>

namespace twinrack {
namespace {

void check_read(gzFile file, Location where) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_OK) return;
  if (status == Z_ERRNO) throw InputError(where, fmt::format("cannot be read: {}", std::strerror(errno)));
  throw InputError(where, fmt::format("the gzip data is {}; copy or download the file again",
                                      status == Z_BUF_ERROR ? "cut short" : "damaged"));
}

std::string from_utf16(std::string_view bytes, std::size_t high) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(byte(2 * i + high) << 8U | byte(2 * i + 1 - high));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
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

void append_with_unified_line_ends(std::string_view part, std::string& text) {
  for (std::size_t end = part.find('\r'); end != std::string_view::npos; end = part.find('\r')) {
    text += part.substr(0, end);
    part.remove_prefix(end + 1);
    if (!part.starts_with('\n')) text += '\n';
  }
  text += part;
}

}  // namespace

TextStream::TextStream(const std::filesystem::path& path)
    : where_{Symbol(path.string())}, file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw InputError(where_, fmt::format("cannot be opened: {}; check the path", std::strerror(errno)));
  std::error_code not_regular;
  if (const std::uintmax_t size = std::filesystem::file_size(path, not_regular); !not_regular) file_size_ = size;
}

bool TextStream::is_plain_file() const { return file_size_ > 0 && gzdirect(file_.get()) != 0; }

double TextStream::share_read() const {
  const z_off_t offset = file_size_ > 0 ? gzoffset(file_.get()) : 0;
  return offset > 0 ? std::min(1.0, static_cast<double>(offset) / static_cast<double>(file_size_)) : 1;
}

void TextStream::append_to(std::string& text) {
  read_bytes();
  const std::size_t whole = whole_bytes();
  std::string_view part(bytes_.data(), whole);
  std::string decoded;
  if (encoding_ != Encoding::Utf8 || !is_ascii(part)) {
    decoded = encoding_ == Encoding::Utf8 ? as_valid_utf8(part)
                                          : from_utf16(part, encoding_ == Encoding::Utf16Little ? 1 : 0);
    // Files that were joined have a byte-order mark each.
    boost::erase_all(decoded, "\xEF\xBB\xBF");
    part = decoded;
  }
  if (part.find('\0') != std::string_view::npos)
    throw InputError(where_, "is not a text file; save it as plain text in UTF-8 (gzip is the only packing read)");
  append_with_unified_line_ends(part, text);
  bytes_.erase(0, whole);
}

void TextStream::read_bytes() {
  constexpr int chunk = 64 * 1'024;
  const std::size_t before = bytes_.size();
  bytes_.resize(before + chunk);
  const int got = gzread(file_.get(), &bytes_[before], chunk);
  check_read(file_.get(), where_);
  bytes_.resize(before + got);
  if (unpacked_ == 0 && bytes_.starts_with("\xFF\xFE")) encoding_ = Encoding::Utf16Little;
  if (unpacked_ == 0 && bytes_.starts_with("\xFE\xFF")) encoding_ = Encoding::Utf16Big;
  unpacked_ += got;
  done_ = got < chunk;
  if (unpacked_ >= unpacked_on_trust && gzdirect(file_.get()) == 0) check_packing();
}

/// Job logs pack about 10 to 1. The ratio of a pipe is not known.
void TextStream::check_packing() const {
  constexpr int freely_unpacked_mb = 64;
  constexpr double most_ratio = 100;
  const double expected = static_cast<double>(unpacked_) / share_read();
  if (expected <= freely_unpacked_mb << 20 || expected <= most_ratio * static_cast<double>(file_size_)) return;
  throw InputError(where_, fmt::format("unpacks to over {} MB, far more than its size suggests; if you trust it, "
                                       "unpack it first with gunzip",
                                       freely_unpacked_mb));
}

/// Leaves for the next part a character that may go on, and a "\r" that a "\n" may follow.
std::size_t TextStream::whole_bytes() const {
  const std::size_t size = bytes_.size();
  if (done_) return size;
  const auto from_end = [&](std::size_t count) { return static_cast<unsigned char>(bytes_[size - count]); };
  if (encoding_ != Encoding::Utf8) {
    const unsigned unit =
        encoding_ == Encoding::Utf16Big ? from_end(2) << 8U | from_end(1) : from_end(1) << 8U | from_end(2);
    const bool opens_a_pair = (unit & 0xFC00U) == 0xD800U;
    return unit == '\r' || opens_a_pair ? size - 2 : size;
  }
  for (std::size_t count = 1; count < 4 && from_end(count) >= 0x80; ++count) {
    if (from_end(count) >= 0xC0) return size - count;
  }
  return from_end(1) == '\r' ? size - 1 : size;
}

}  // namespace twinrack

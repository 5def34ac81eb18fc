#include "profile/pprof/gzip.hpp"

#include <zlib.h>
#include <array>
#include <memory>
#include <stdexcept>

namespace fprofdoctor::profile {

namespace {

constexpr int gzip_window = MAX_WBITS + 16;

z_stream stream_over(std::string_view bytes) {
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
  return stream;
}

}  // namespace

std::string gzipped(std::string_view bytes) {
  z_stream stream = stream_over(bytes);
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, stream.avail_in), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  return packed;
}

std::string gunzipped(std::string_view bytes, std::size_t most) {
  z_stream stream = stream_over(bytes);
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);
  std::string plain;
  std::array<char, 65536> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR)
      throw std::invalid_argument("it is cut short, after " + std::to_string(bytes.size()) + " bytes");
    if (status != Z_OK && status != Z_STREAM_END)
      throw std::invalid_argument("its bytes were changed, as a copy in text mode does");
    plain.append(piece.data(), piece.size() - stream.avail_out);
    if (plain.size() > most) throw std::length_error("too large");
  }
  return plain;
}

}  // namespace fprofdoctor::profile

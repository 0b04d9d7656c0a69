#pragma once

#include <QBuffer>
#include <QImage>
#include <string_view>

#include "model/formats/own_file.hpp"

namespace twinrack::gui {

/// A PNG's text chunk, which stands before the pixels.
inline constexpr std::string_view png_mark{"Software\0twinrack", 17};

/// Replaces only a picture that twinrack wrote. Throws as write_own_file does.
inline void write_png(QImage image, const QString& file) {
  image.setText("Software", "twinrack");
  QBuffer bytes;
  image.save(&bytes, "png");
  write_own_file(file.toStdString(), bytes.data().toStdString(), png_mark);
}

}  // namespace twinrack::gui

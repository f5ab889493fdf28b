#include "golden/conform/report/page.h"

#include "golden/shared/digest.h"
#include "placard/files.h"
#include "placard/outputs.h"

namespace placard::golden {

std::string page_with_data(std::string_view page, const Json& data) {
  constexpr std::string_view kPlace = R"({"data": null})";
  std::string text;
  for (const char letter : to_line(data))
    text.append(letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1));
  return std::string(page).replace(page.find(kPlace), kPlace.size(), text);
}

FileKind page_kind() {
  return marked_kind("a report", {"<title>Placard report</title>", "<title>What a cutout saves</title>"});
}

std::string data_url(const Image& image) {
  const std::string png = encode_png(image.view());
  return "data:image/png;base64," + to_base64(std::as_bytes(std::span(png)));
}

}  // namespace placard::golden

// R's side of the text scanner. `file` is a text_file(), and `header` comes from find_header().
#include <Rcpp.h>

#include <array>
#include <string>
#include <vector>

#include "text/table.h"

namespace text = tfgatenet::text;

namespace {

text::LineReader open_lines(const Rcpp::List& file) {
  return {Rcpp::as<std::string>(file["source"]), Rcpp::as<double>(file["max_bytes"])};
}

template <typename Strings>
Rcpp::CharacterVector as_utf8(const Strings& strings) {
  Rcpp::CharacterVector result(strings.size());
  R_xlen_t at = 0;
  for (const auto& string : strings) {
    SET_STRING_ELT(result, at++, Rf_mkCharLenCE(string.data(), static_cast<int>(string.size()), CE_UTF8));
  }
  return result;
}

Rcpp::List as_list(const text::CodedText& coded) {
  return Rcpp::List::create(Rcpp::Named("codes") = coded.codes(), Rcpp::Named("values") = as_utf8(coded.values()));
}

Rcpp::List as_list(const text::Cells& cells) {
  return Rcpp::List::create(Rcpp::Named("row") = cells.row, Rcpp::Named("column") = cells.column,
                            Rcpp::Named("text") = as_list(cells.text));
}

Rcpp::List as_numbers(const std::vector<text::NumberBlock>& blocks, std::size_t rows, std::size_t columns) {
  Rcpp::NumericMatrix value = Rcpp::no_init(static_cast<int>(rows), static_cast<int>(columns));
  Rcpp::RawMatrix shape = Rcpp::no_init(static_cast<int>(rows), static_cast<int>(columns));
  text::write_by_column(blocks, rows, columns, NA_REAL, value.begin(), shape.begin());
  return Rcpp::List::create(Rcpp::Named("value") = value, Rcpp::Named("shape") = shape);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::CharacterVector scan_lines(const Rcpp::List& file, double n) {
  text::LineReader lines = open_lines(file);
  std::vector<std::string> found;
  for (std::string_view line; static_cast<double>(found.size()) < n && lines.next(line);) {
    found.emplace_back(line);
  }
  return as_utf8(found);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List scan_rows(const Rcpp::List& file, char delimiter, bool comments, int skip, double n) {
  text::LineReader lines = open_lines(file);
  text::RowReader rows(lines, {delimiter, comments, skip});
  std::vector<std::string> cells;
  std::vector<int> width;
  std::vector<int> line;
  std::vector<int> last_line;
  while (static_cast<double>(line.size()) < n && rows.next()) {
    cells.insert(cells.end(), rows.cells().begin(), rows.cells().end());
    width.push_back(static_cast<int>(rows.cells().size()));
    line.push_back(rows.first_line());
    last_line.push_back(rows.last_line());
  }
  return Rcpp::List::create(Rcpp::Named("cells") = as_utf8(cells), Rcpp::Named("width") = width,
                            Rcpp::Named("line") = line, Rcpp::Named("last_line") = last_line);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List scan_table(const Rcpp::List& file, const Rcpp::List& header, const Rcpp::List& columns,
                      const std::vector<int>& background) {
  using Positions = std::vector<std::size_t>;
  text::LineReader lines = open_lines(file);
  text::RowReader rows(lines, {Rcpp::as<char>(header["delimiter"]), Rcpp::as<bool>(header["comments"]),
                               Rcpp::as<int>(header["last_line"])});
  const text::Selection selection{static_cast<std::size_t>(Rf_xlength(header["names"])),
                                  Rcpp::as<Positions>(columns["text"]), Rcpp::as<Positions>(columns["numbers"]),
                                  Rcpp::as<Positions>(columns["sparse"]), background};
  const text::Table table = text::read_table(rows, selection, Rcpp::checkUserInterrupt);
  Rcpp::List coded(table.text.size());
  for (R_xlen_t k = 0; k < coded.size(); ++k) {
    coded[k] = as_list(table.text[static_cast<std::size_t>(k)]);
  }
  return Rcpp::List::create(
      Rcpp::Named("line") = table.line, Rcpp::Named("text") = coded,
      Rcpp::Named("numbers") = as_numbers(table.numbers, table.line.size(), selection.numbers.size()),
      Rcpp::Named("words") = as_list(table.words), Rcpp::Named("sparse") = as_list(table.sparse),
      Rcpp::Named("comments") = as_utf8(rows.comments()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List scan_numbers(const Rcpp::CharacterVector& cells) {
  std::vector<text::NumberBlock> column(1);
  for (R_xlen_t at = 0; at < cells.size(); ++at) {
    const text::Number number = text::parse_number(CHAR(STRING_ELT(cells, at)));
    column[0].value.push_back(number.value);
    column[0].shape.push_back(number.shape);
  }
  return as_numbers(column, column[0].value.size(), 1);
}

// Whether each shape occurs.
// [[Rcpp::export(rng = false)]]
std::vector<bool> find_shapes(const Rcpp::RawVector& shapes) {
  std::array<bool, 256> seen{};
  for (const Rbyte shape : shapes) {
    seen[shape] = true;
  }
  std::vector<bool> found(seen.begin(), seen.begin() + static_cast<int>(text::Shape::comma_settled) + 1);
  return found;
}

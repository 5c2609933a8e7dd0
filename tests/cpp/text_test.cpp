#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <stdexcept>

#include "text/table.h"

namespace tfgatenet::text {
namespace {

using namespace std::string_literals;
using Strings = std::vector<std::string>;

class Text : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove(path_); }

  // zlib's mode "wT" writes plain bytes.
  void write(const std::string& bytes, const char* mode = "wT") const {
    gzFile file = gzopen(path_.c_str(), mode);
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    ASSERT_EQ(gzclose(file), Z_OK);
  }

  [[nodiscard]] Strings lines(unsigned chunk_bytes = 1000, double max_bytes = 1e9) const {
    LineReader reader(path_, max_bytes, chunk_bytes);
    Strings found;
    for (std::string_view line; reader.next(line);) {
      found.emplace_back(line);
    }
    return found;
  }

  [[nodiscard]] std::vector<Strings> rows(const std::string& bytes, Dialect dialect) const {
    write(bytes);
    LineReader lines(path_, 1e9);
    RowReader reader(lines, dialect);
    std::vector<Strings> found;
    while (reader.next()) {
      found.emplace_back(reader.cells().begin(), reader.cells().end());
    }
    return found;
  }

  Table table(const std::string& bytes, const Selection& selection) {
    write(bytes);
    LineReader lines(path_, 1e9);
    RowReader reader(lines, {',', false, 0});
    return read_table(reader, selection, [this] { ++polls_; });
  }

  template <class Read>
  static void expect_refusal(const char* words, const Read& read) {
    try {
      read();
      ADD_FAILURE() << "Not refused: " << words;
    } catch (const std::runtime_error& error) {
      EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
  }

  std::string path_ = testing::TempDir() + "tfgatenet-text-" + std::to_string(getpid());
  int polls_ = 0;
};

TEST_F(Text, LinesAreTheSameWhereverAChunkEnds) {
  for (const char* mode : {"wT", "w"}) {
    write("\xEF\xBB\xBFx\ny\r\nz\r\r\nw\r\tv\rn\0l\r\r\r"s, mode);
    for (unsigned chunk_bytes = 1; chunk_bytes < 30; ++chunk_bytes) {
      EXPECT_EQ(lines(chunk_bytes), (Strings{"x", "y", "z", "", "w\tv", "n\x1al", "", ""})) << chunk_bytes;
    }
  }
}

TEST_F(Text, DamagedAndOversizedFilesAreRefused) {
  expect_refusal("cannot be opened", [&] { return lines(); });
  write(std::string(5000, 'x'), "w");
  expect_refusal("size limit", [&] { return lines(1000, 4999); });
  std::filesystem::resize_file(path_, std::filesystem::file_size(path_) - 9);
  expect_refusal("cut off", [&] { return lines(); });
  write("\x1F\x8B is no gzip header");
  expect_refusal("damaged", [&] { return lines(); });
  expect_refusal("100 MB", [] { check_row_size(100'000'001); });
}

TEST_F(Text, RowsAreTrimmedAndUnquoted) {
  EXPECT_EQ(rows("skipped\n# note\n```\n a ,\xC2\xA0z,,\n,,\n\"x,\"\"y\"\"\n2\", \"\",3", {',', true, 1}),
            (std::vector<Strings>{{"a", "z"}, {"x,\"y\"\n2", "", "3"}}));
  EXPECT_EQ(rows("5\" tall\t\"a\"\"b\"\t\"open\n#\n", {}),
            (std::vector<Strings>{{"5\" tall", "a\"b", "\"open"}, {"#"}}));
}

TEST(Numbers, HaveTheirValueAndSayWhatTheirMarkIs) {
  const std::vector<std::pair<const char*, Number>> cases{
      {"12", {12, Shape::whole}},
      {"-1E5", {-1e5, Shape::whole}},
      {"0.125", {0.125, Shape::point}},
      {"1.234", {1.234, Shape::point_or_group}},
      {"1,234.5", {1234.5, Shape::point_settled}},
      {"\xE2\x88\x92,5", {-0.5, Shape::comma}},
      {"+1,234", {1.234, Shape::comma_or_group}},
      {"1.234.567", {1234567, Shape::comma_settled}},
      {"1\xC2\xA0"
       "234",
       {1234, Shape::whole}},
      {"0.12345678901234567", {0.12345678901234567, Shape::point}},
  };
  for (const auto& [cell, want] : cases) {
    EXPECT_EQ(parse_number(cell).value, want.value) << cell;
    EXPECT_EQ(parse_number(cell).shape, want.shape) << cell;
  }
  for (const char* cell : {"", "-", ".", "1.2.3", "1e", "1e999", "0x10", "inf", "1 23", "2020-01-02"}) {
    EXPECT_EQ(parse_number(cell).shape, Shape::none) << cell;
  }
}

TEST_F(Text, ATableKeepsTextNumbersAndSparseCells) {
  const Table got = table("a,1.5,0\nb,high,-1.0\n\na,,2\nc\n", {3, {0}, {1}, {2}, {0, -1}});
  EXPECT_EQ(got.line, (std::vector<int>{1, 2, 4, 5}));
  EXPECT_EQ(got.text[0].codes(), (std::vector<int>{1, 2, 1, 3}));
  EXPECT_EQ(got.numbers[0].value[0], 1.5);
  EXPECT_EQ(got.words.row, std::vector<int>{2});
  EXPECT_EQ(got.words.text.values()[0], "high");
  EXPECT_EQ(got.sparse.row, (std::vector<int>{3, 4}));
}

TEST_F(Text, NumbersKeepTheirPlacesOverSeveralBlocks) {
  constexpr std::size_t kRows = 50'000;
  std::string bytes;
  for (std::size_t row = 0; row < kRows; ++row) {
    bytes += std::to_string(row) + ",,7\n";
  }
  const Table got = table(bytes, {100, {}, {2, 1, 0}, {}, {}});
  ASSERT_GT(got.numbers.size(), 1U);
  EXPECT_GT(polls_, 0);
  std::vector<double> values(3 * kRows);
  std::vector<std::uint8_t> shapes(3 * kRows);
  write_by_column(got.numbers, kRows, 3, -1, values.data(), shapes.data());
  for (std::size_t row = 0; row < kRows; ++row) {
    ASSERT_TRUE(values[row] == 7 && values[kRows + row] == -1 && values[2 * kRows + row] == row) << row;
  }
}

TEST_F(Text, ReadingStopsAtTooManySparseValues) {
  std::string bytes;
  for (std::size_t row = 0; row < 2 * max_sparse_values; ++row) {
    bytes += std::to_string(row) + "\n";
  }
  EXPECT_EQ(table(bytes, {1, {}, {}, {0}, {}}).line.size(), max_sparse_values + 1);
}

TEST_F(Text, LongAndCutRowsAreRefused) {
  const Selection selection{2, {0}, {}, {}, {}};
  expect_refusal("3 cells on line 2", [&] { return table("a,b\na,b,c\n", selection); });
  expect_refusal("line 2 stops short", [&] { return table("a,b\na", selection); });
  expect_refusal("never closed", [&] { return table("a,\"b\n", selection); });
}

}  // namespace
}  // namespace tfgatenet::text

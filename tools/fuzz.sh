#!/usr/bin/env bash
# Usage: tools/fuzz.sh [SECONDS]. Fuzzes src/text on one core under ASan and UBSan, then shows what the corpus covers.
# Needs CMake, and Clang with libFuzzer and LLVM's tools: on Debian, clang, libclang-rt-dev and llvm.
# An input that fails is left in build/fuzz. To see it fail again, hand it to build/fuzz/text_fuzzer.
set -euo pipefail
folder=build/fuzz
cmake -S . -B "$folder" -DFUZZ=ON -DSANITIZE=fuzzer,address,undefined -DCMAKE_CXX_COMPILER=clang++ --log-level=WARNING \
  -DCMAKE_CXX_FLAGS='-D_GLIBCXX_ASSERTIONS -fprofile-instr-generate -fcoverage-mapping' >/dev/null
MAKEFLAGS='' cmake --build "$folder" -- --no-print-directory
mkdir -p "$folder/corpus"
export LLVM_PROFILE_FILE=$folder/text.profraw
"$folder/text_fuzzer" "$folder/corpus" -dict=tests/fuzz/text.dict -artifact_prefix="$folder/" -max_len=4096 \
  -max_total_time="${1:-600}" -timeout=10 -print_final_stats=1
"$(clang++ -print-prog-name=llvm-profdata)" merge -o "$folder/text.profdata" "$LLVM_PROFILE_FILE"
"$(clang++ -print-prog-name=llvm-cov)" report "$folder/text_fuzzer" -instr-profile="$folder/text.profdata" src/text/*.{cpp,h}

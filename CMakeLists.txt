# Builds the core and its tests without R. The package itself is built by configure and src/Makevars.in.
cmake_minimum_required(VERSION 3.20)
project(tfgatenet_core CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")
option(GPU_CHECK "Build tests/gpu, which needs LibTorch and nvcc, in place of tests/cpp, which needs GoogleTest")
option(FUZZ "Build tests/fuzz, which needs Clang with libFuzzer, in place of tests/cpp")

find_package(Threads REQUIRED)

add_compile_options(-O2 "$<$<COMPILE_LANGUAGE:CXX>:-g1;-Wall;-Wextra;-Wpedantic;-Werror>")
if(SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1;-fsanitize=${SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${SANITIZE})
endif()

if(NOT GPU_CHECK)
  find_package(ZLIB REQUIRED)
  file(GLOB text_sources CONFIGURE_DEPENDS src/text/*.cpp)
  add_library(text STATIC ${text_sources})
  target_include_directories(text PUBLIC src)
  target_link_libraries(text PUBLIC ZLIB::ZLIB)
endif()

if(FUZZ)
  add_executable(text_fuzzer tests/fuzz/text_fuzzer.cpp)
  target_link_libraries(text_fuzzer PRIVATE text)
  return()
endif()

file(GLOB core_sources CONFIGURE_DEPENDS src/parity/*.cpp src/core/*.cpp src/cpu/*.cpp src/matrix/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC Threads::Threads)

if(GPU_CHECK)
  add_subdirectory(tests/gpu)
  return()
endif()

find_package(GTest REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
add_executable(core_tests ${test_sources})
target_link_libraries(core_tests PRIVATE core text GTest::gtest_main)
# That file passes wide vectors around without their instruction set, on purpose.
set_source_files_properties(tests/cpp/portable_engine.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

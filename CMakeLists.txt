# Builds the core and its tests without R. The package itself is built by src/Makevars.
cmake_minimum_required(VERSION 3.20)
project(tfgatenet_core CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")

find_package(Threads REQUIRED)
find_package(GTest REQUIRED)

add_compile_options(-O2 -g1 -Wall -Wextra -Wpedantic -Werror)
if(SANITIZE)
  add_compile_options(-O1 -fsanitize=${SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SANITIZE})
endif()

file(GLOB core_sources CONFIGURE_DEPENDS src/check/*.cpp src/core/*.cpp src/cpu/*.cpp)
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC Threads::Threads)

file(GLOB test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
add_executable(core_tests ${test_sources})
target_link_libraries(core_tests PRIVATE core GTest::gtest_main)
# That file passes wide vectors around without their instruction set, on purpose.
set_source_files_properties(tests/cpp/portable_engine.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

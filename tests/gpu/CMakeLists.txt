set(src ${PROJECT_SOURCE_DIR}/src)
execute_process(COMMAND sh ${src}/torch/find-libtorch.sh OUTPUT_VARIABLE found)
string(REGEX MATCH "[^\n]+" libtorch "${found}")
if(NOT libtorch)
  message(FATAL_ERROR "No LibTorch was found. Set LIBTORCH_HOME, or PYTHON to a Python with torch.")
endif()
message(NOTICE "LibTorch: ${libtorch}")

set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)

add_executable(measure measure.cpp ${src}/torch/offer.cpp ${src}/cuda/host.cpp ${src}/cuda/device.cu)
set_target_properties(measure PROPERTIES CXX_STANDARD 20)
target_compile_definitions(measure PRIVATE TFGATENET_CUDA)
target_compile_options(measure PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--options-file=${src}/cuda/nvcc-options;-lineinfo;-Werror=all-warnings>")
target_include_directories(measure SYSTEM PRIVATE ${libtorch}/include ${libtorch}/include/torch/csrc/api/include)
target_link_directories(measure PRIVATE ${libtorch}/lib)
# No symbol of libtorch is used, but it brings in the CUDA half. What that needs in turn is found at run time.
target_link_options(measure PRIVATE LINKER:--no-as-needed,--allow-shlib-undefined)
target_link_libraries(measure PRIVATE core torch torch_cpu c10)

# A project of its own, since it needs clang and an instrumented engine. Use it through ./run.
cmake_minimum_required(VERSION 3.25)
project(EspalierFuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all")
set(CMAKE_UNITY_BUILD ON)
set(BUILD_TESTING OFF CACHE BOOL "")
add_subdirectory(../.. espalier EXCLUDE_FROM_ALL)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(fuzzer IN LISTS fuzzers)
    cmake_path(GET fuzzer STEM name)
    add_executable(${name} ${fuzzer})
    target_link_libraries(${name} PRIVATE espalier_core)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()

#pragma once

// Compiles a function a second time for processors with AVX2, and picks one when the program starts. Both give the same
// results. The function must not throw.
#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(__clang__)
#define ESPALIER_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define ESPALIER_VECTORISED
#endif

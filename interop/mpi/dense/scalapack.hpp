// The routines of BLACS and ScaLAPACK, which ship no header.
#pragma once

#include <mpi.h>

#include <cstddef>

extern "C" {

int Csys2blacs_handle(MPI_Comm comm);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridexit(int context);

// A matrix is its elements, the row and column at which it begins, and its descriptor.
#define JFIRE_MATRIX void*, const int*, const int*, const int*
using Gemm = void(const char* a_form, const char* b_form, const int* m, const int* n, const int* k, const void* alpha,
                  JFIRE_MATRIX, JFIRE_MATRIX, const void* beta, JFIRE_MATRIX);
using Geadd = void(const char* form, const int* m, const int* n, const void* alpha, JFIRE_MATRIX, const void* beta,
                   JFIRE_MATRIX);
using Getrf = void(const int* m, const int* n, JFIRE_MATRIX, int* pivots, int* info);
using Getrs = void(const char* form, const int* n, const int* count, JFIRE_MATRIX, const int* pivots, JFIRE_MATRIX,
                   int* info, std::size_t form_length);
#undef JFIRE_MATRIX

Gemm psgemm_, pdgemm_, pcgemm_, pzgemm_;
Geadd psgeadd_, pdgeadd_, pcgeadd_, pzgeadd_;
Getrf psgetrf_, pdgetrf_, pcgetrf_, pzgetrf_;
Getrs psgetrs_, pdgetrs_, pcgetrs_, pzgetrs_;
}

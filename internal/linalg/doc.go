// Package linalg is the dense linear algebra on the hot paths: a packed, blocked
// matrix product with kernels for AVX-512, AVX2 and any other processor, and the
// factorisations that are built on it.
//
// Matrices are gonum's, with any stride. An operand of type mat.Matrix is used
// in place if it is a *mat.Dense or the transpose of one. Destinations have
// their size already. Work is split only along the output, so results do not
// depend on the number of processors.
package linalg

//go:generate go run -C asm . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg linalg

// Package generators is where data comes from: Gaussian mixtures, their images
// under Lipschitz maps, rotation twins, controls, sensing matrices and documents.
//
// Randomness is passed in, and each family has a rapid generator that draws
// shapes, parameters and a seed, never matrix entries. Files are read by the
// sub-package vecfile, and the bundled real sample is in the sub-package sample.
package generators

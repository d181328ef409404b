package checks

// observables is a set of things that can be read off a kernel matrix.
type observables uint8

// Verify checks claims about embeddings, and gives each verdict an error margin.
//
//	verify                            the theorems, then the bundled real sample
//	verify theory                     the theorems alone
//	verify data FILE...               an embedding set
//	verify words TABLE [--docs FILE]  word vectors, against a corpus
//	verify predict FILE --labels ...  accuracy without training
//	verify compress FILE...           recall against bytes a row
//	verify figures --dir DIR          the papers' figures
//	verify inspect FILE...            what was read, and how
//	verify explain [ID]               the checks, or one of them
//
// It exits with 0 if nothing failed, 1 if something did, and 2 if it could not
// run. "verify COMMAND --help" lists the flags, with examples.
package main

import (
	"os"

	"example.com/embedverify/cmd/verify/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], nil)) }

package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/embedverify/gate"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/display/suggest"
)

const description = `Checks claims about embeddings, and gives each verdict an error margin.

Exit status: 0 if nothing failed, 1 if something did, 2 if it could not run.

Examples:

	verify
	verify data vectors.npy --labels labels.txt --out baseline.json
	verify data vectors.npy --labels labels.txt --baseline baseline.json
	verify words glove.txt --docs corpus.txt
	verify explain concentration/law`

// parse reads the command line and its config file. The command is nil if
// there is nothing left to do, as after --help.
func parse(args []string, stdout io.Writer) (sharedFlags, command, error) {
	g, line, err := parseLine(args, stdout)
	if line == nil {
		return sharedFlags{}, nil, err
	}
	if path := g.Shared.Config; path != "" {
		extra, err := configArgs(path, line)
		if err != nil {
			return sharedFlags{}, nil, err
		}
		end := len(args)
		if at := slices.Index(args, "--"); at >= 0 {
			end = at
		}
		if g, line, err = parseLine(slices.Concat(args[:end], extra, args[end:]), stdout); line == nil {
			return sharedFlags{}, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return g.Shared, line.Selected().Target.Addr().Interface().(command), nil
}

// parseLine returns a nil context after an error, --help or --version.
func parseLine(args []string, stdout io.Writer) (*grammar, *kong.Context, error) {
	g, answered := &grammar{}, false
	parser, err := kong.New(g, kong.Name("verify"), kong.Description(description),
		kong.Writers(stdout, io.Discard), kong.Exit(func(int) { answered = true }),
		kong.Help(printHelp), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Vars{"version": "verify " + gate.Version, "formats": strings.Join(vecfile.Formats(), ", ")})
	if err != nil {
		return nil, nil, err
	}
	line, err := parser.Parse(args)
	switch {
	case answered:
		return nil, nil, nil
	case err != nil:
		return nil, nil, usageError(err, parser.Model)
	}
	for _, f := range givenFlags(line) {
		switch {
		case !applies(f, line.Selected()):
			return nil, nil, fmt.Errorf("--%s does not apply to \"verify %s\"", f.Name, line.Selected().Name)
		case f.Tag.Has("positive") && f.Target.IsZero():
			return nil, nil, fmt.Errorf("--%s must be positive, not 0", f.Name)
		case isBlank(f):
			// An unset variable in a script would otherwise turn a gate off.
			return nil, nil, fmt.Errorf("--%s is empty", f.Name)
		}
	}
	return g, line, nil
}

// usageError adds a way forward to the parser's message, unless it has one.
func usageError(err error, app *kong.Application) error {
	if strings.Contains(err.Error(), "did you mean") {
		return err
	}
	var hint string
	if word, ok := strings.CutPrefix(err.Error(), "unexpected argument "); ok {
		var names []string
		for _, c := range app.Children {
			names = append(names, c.Name)
		}
		hint = suggest.Hint(word, names)
		if _, err := os.Stat(word); err == nil {
			hint = "; files go after a command, as in \"verify data FILE\", and each file of a flag needs the flag again"
		}
	}
	return fmt.Errorf("%w%s", err, cmp.Or(hint, "; see verify --help"))
}

func givenFlags(line *kong.Context) (flags []*kong.Flag) {
	for _, p := range line.Path {
		if p.Flag != nil {
			flags = append(flags, p.Flag)
		}
	}
	return flags
}

func applies(f *kong.Flag, to *kong.Node) bool {
	return !f.Tag.Has("for") || slices.Contains(strings.Fields(f.Tag.Get("for")), to.Name)
}

func isBlank(f *kong.Flag) bool {
	switch v := f.Target.Interface().(type) {
	case string:
		return v == ""
	case []string:
		return len(v) == 0 || slices.Contains(v, "")
	}
	return false
}

// printHelp leaves out the shared flags that the command does not take.
func printHelp(o kong.HelpOptions, line *kong.Context) error {
	if selected := line.Selected(); selected != nil {
		for _, f := range line.Model.Flags {
			f.Hidden = !applies(f, selected)
		}
	}
	return kong.DefaultHelpPrinter(o, line)
}

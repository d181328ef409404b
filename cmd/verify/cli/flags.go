package cli

import (
	"context"
	"slices"

	"github.com/alecthomas/kong"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/generators/vecfile"
)

// grammar is the whole command line.
type grammar struct {
	Shared  sharedFlags      `embed:""`
	Version kong.VersionFlag `help:"Print the version."`

	All      allCommand      `cmd:"" default:"withargs" help:"Check the theorems, then the bundled real sample. This is plain \"verify\"."`
	Theory   theoryCommand   `cmd:"" help:"Check the theorems on generated data."`
	Data     dataCommand     `cmd:"" help:"Check an embedding set."`
	History  historyCommand  `cmd:"" help:"Show the runs in a history."`
	Words    wordsCommand    `cmd:"" help:"Check how much of a document its word vectors give back."`
	Predict  predictCommand  `cmd:"" help:"Predict accuracy at any training size from a labelled pilot."`
	Search   searchCommand   `cmd:"" help:"Check a search: its queries, its index and its relevance."`
	Compress compressCommand `cmd:"" help:"Find how small the vectors can be before search suffers."`
	Figures  figuresCommand  `cmd:"" help:"Redraw the papers' figures, as SVG and CSV."`
	Inspect  inspectCommand  `cmd:"" help:"Show what is read from a file, and how."`
	Sample   sampleCommand   `cmd:"" help:"Write the bundled sample as files, to try the other commands on."`
	Explain  explainCommand  `cmd:"" help:"List the checks, or explain one."`
}

type command interface {
	run(context.Context, *job) error
}

// sharedFlags may stand before or after the command. One with a "for" tag
// applies only to the commands that the tag names.
type sharedFlags struct {
	Seed    uint64   `default:"1" help:"Seed of every random choice."`
	Config  string   `placeholder:"FILE" help:"TOML file of flags. The command line wins over it."`
	Format  string   `default:"table" enum:"table,json,markdown,junit,html" for:"all theory data words search compress predict inspect history" help:"Format of standard output: ${enum}."`
	Out     []string `placeholder:"FILE" sep:"none" for:"all theory data words search compress predict" help:"Also save the report, as .json, .md, .xml, .html or .txt. Repeatable."`
	Verbose bool     `for:"all theory data words search compress predict" help:"Show every case, note, measure and control."`

	Only      []string           `group:"Gate" placeholder:"GLOB" for:"all theory data words search compress explain" help:"Run only the checks that match; * matches anything. Repeatable."`
	Skip      []string           `group:"Gate" placeholder:"GLOB" for:"all theory data words search compress explain" help:"Leave out the checks that match. Repeatable."`
	Tolerance map[string]float64 `group:"Gate" placeholder:"ID=X" mapsep:"," for:"all theory data words search compress" help:"Replace a check's tolerance; 5 points is 0.05. Repeatable."`
	Strict    bool               `group:"Gate" for:"all theory data words search compress" help:"Fail on INCONCLUSIVE too."`
	Baseline  string             `group:"Gate" placeholder:"REPORT.json" for:"all theory data words search compress" help:"Fail only on what is worse than in this earlier report."`
}

// A flag with a "positive" tag refuses 0, which the library would take for its default.
type readingFlags struct {
	Table       string `group:"Reading" placeholder:"NAME" help:"Table, view or collection of a store that has several."`
	Column      string `group:"Reading" placeholder:"NAME" help:"Column, key, npz member or tensor that holds the vectors; in a wide table, emb_* or first:last."`
	InputFormat string `group:"Reading" placeholder:"NAME" help:"Read the file as one of: ${formats}."`
	DType       string `group:"Reading" name:"dtype" placeholder:"TYPE" help:"Type of raw bytes or base64, such as float16 or int8 (default: float32, if they plainly are)."`
	Dims        int    `group:"Reading" positive:"" placeholder:"N" help:"Width of the vectors, for a file that does not state it, such as bare binary."`
}

type fileFlags struct {
	Reading     readingFlags `embed:""`
	Labels      []string     `group:"Reading" placeholder:"FILE|COLUMN" sep:"none" help:"Class labels: a column of the input, or a file. Repeat it, once a shard."`
	LabelColumn string       `group:"Reading" placeholder:"NAME" help:"Column of the labels file that holds the labels."`
	UnpackBits  bool         `group:"Reading" help:"Read each byte as eight binary dimensions."`
}

func (f readingFlags) options(j *job) stores.Options {
	return stores.Options{Table: f.Table, Options: vecfile.Options{
		Column: f.Column, Format: f.InputFormat, DType: f.DType, Dims: f.Dims, Seed: j.Seed, Stdin: j.stdin, Progress: j.progress.update,
	}}
}

func (f fileFlags) options(j *job, s checks.Settings) stores.Options {
	o := f.Reading.options(j)
	o.Labels, o.LabelColumn, o.UnpackBits = f.Labels, f.LabelColumn, f.UnpackBits
	o.Sample, o.Classes = s.Sample, s.Classes
	return o
}

type groupFlags struct {
	Groups []string `group:"Method" placeholder:"FILE|COLUMN|none" sep:"none" help:"Rows that accuracy leaves out together, such as a document's chunks (default: the near-copies that are found)."`
}

func (f groupFlags) apply(s *checks.Settings, o *vecfile.Options) {
	if s.Ungrouped = slices.Equal(f.Groups, []string{"none"}); !s.Ungrouped {
		o.Groups = f.Groups
	}
}

type setFlags struct {
	Sample      int      `group:"Method" positive:"" placeholder:"N" help:"How many rows (default 2000) or documents (default 500) to draw."`
	Twins       int      `group:"Method" positive:"" placeholder:"N" help:"How many Gaussian twins to compare with (default 19)."`
	Standardize bool     `group:"Method" help:"Give each column mean 0 and variance 1."`
	Normalize   bool     `group:"Method" help:"Give each row length 1."`
	Classes     []string `group:"Method" placeholder:"A,B" help:"The two classes of the two-class theory (default: the largest)."`
}

func (f setFlags) settings(j *job) checks.Settings {
	s := j.settings()
	s.Sample, s.Twins, s.Standardize, s.Normalize, s.Classes = f.Sample, f.Twins, f.Standardize, f.Normalize, f.Classes
	return s
}

type classifierFlags struct {
	Gamma       float64 `group:"Method" positive:"" placeholder:"G" help:"Inverse regulariser of the classifier whose accuracy is reported (default 1000)."`
	Bandwidth   float64 `group:"Method" positive:"" placeholder:"S2" help:"Bandwidth σ² of its kernel (default 1)."`
	MinAccuracy float64 `group:"Gate" placeholder:"X" help:"Fail below this accuracy, such as 0.9."`
}

func (f classifierFlags) apply(s *checks.Settings) {
	s.Gamma, s.Bandwidth, s.MinAccuracy = f.Gamma, f.Bandwidth, f.MinAccuracy
}

type solverFlags struct {
	Solver string `group:"Method" default:"bp" enum:"bp,bp+,omp,omp+" help:"Basis pursuit or orthogonal matching pursuit, + for non-negative: ${enum}."`
	Ngrams int    `group:"Method" positive:"" placeholder:"N" help:"Longest n-gram in a document's bag, up to 3 (default 1)."`
}

func (f solverFlags) apply(s *checks.Settings) { s.Solver, s.NGrams = f.Solver, f.Ngrams }

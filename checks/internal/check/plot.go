package check

// A Plot is a picture, as numbers.
type Plot struct {
	Title, XLabel, YLabel string
	// LogX asks for a logarithmic x axis.
	LogX   bool
	Series []Series
}

// A Series is one curve, histogram or set of points in a [Plot].
type Series struct {
	Name string
	Mark Mark
	X, Y []float64
	// Low and High, if set, bound each Y.
	Low, High []float64
	// Labels, if set, names each point.
	Labels []string
	// Z holds the shade of each of [Cells].
	Z []float64
}

// A Mark says how a series is drawn.
type Mark int

const (
	// Line joins measured points.
	Line Mark = iota
	// Dashed joins predicted points.
	Dashed
	// Bars is a histogram, with X the centres of equal bins.
	Bars
	// Points are not joined.
	Points
	// Cells is a heat map, with X and Y the centres of the cells of a regular grid.
	Cells
)

// A Figure is a picture from one of the papers, redrawn from data.
type Figure struct {
	// Name is fit to be the stem of a file name.
	Name  string
	Plots []Plot
	// Warnings say how the data behind the figure were sampled, and what was left out.
	Warnings []string
}

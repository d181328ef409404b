package checks

// A Figure is a picture from one of the papers, redrawn from data.
type Figure struct {
	// Name is fit to be the stem of a file name.
	Name  string
	Plots []Plot
}

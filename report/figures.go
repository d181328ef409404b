package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/outfile"
	"example.com/embedverify/report/internal/chart"
)

// SaveFigures writes each figure into dir, which it makes if need be: the
// picture as NAME.svg and the numbers as NAME.csv. It returns the paths.
func SaveFigures(dir string, figures []checks.Figure) ([]string, error) {
	var files []outfile.File
	var paths []string
	for _, f := range figures {
		if !filepath.IsLocal(f.Name) || filepath.Base(f.Name) != f.Name {
			return nil, fmt.Errorf("the figure's name %q is not that of a file", f.Name)
		}
		numbers, err := figureCSV(f)
		if err != nil {
			return nil, err
		}
		stem := filepath.Join(dir, f.Name)
		files = append(files, outfile.Bytes(stem+".svg", []byte(chart.Sheet(f.Plots))), outfile.Bytes(stem+".csv", numbers))
		paths = append(paths, stem+".svg", stem+".csv")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := outfile.Replace(files...); err != nil {
		return nil, err
	}
	return paths, nil
}

// figureCSV has a record for each point, in the long form that plotting libraries take.
func figureCSV(f checks.Figure) ([]byte, error) {
	records := [][]string{{"plot", "series", "x", "y", "low", "high", "z"}}
	for _, p := range f.Plots {
		for _, s := range p.Series {
			for i := range s.X {
				record := []string{display.Cell(display.Text(p.Title)), display.Cell(display.Text(s.Name))}
				for _, column := range [][]float64{s.X, s.Y, s.Low, s.High, s.Z} {
					cell := ""
					if i < len(column) {
						cell = strconv.FormatFloat(column[i], 'g', 10, 64)
					}
					record = append(record, cell)
				}
				records = append(records, record)
			}
		}
	}
	var b bytes.Buffer
	err := csv.NewWriter(&b).WriteAll(records)
	return b.Bytes(), err
}

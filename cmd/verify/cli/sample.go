package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/embedverify/generators/sample"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/outfile"
)

type sampleCommand struct {
	Dir string `placeholder:"DIR" help:"Folder to write the files to. Required."`
}

func (sampleCommand) Help() string {
	return `It replaces no file. The manual's commands run in that folder.

Examples:

	verify sample --dir demo`
}

func (c *sampleCommand) run(_ context.Context, j *job) error {
	if c.Dir == "" {
		return errors.New("sample needs a folder to write to; give --dir DIR")
	}
	bundled, err := sample.Load()
	if err != nil {
		return err
	}
	var files []outfile.File
	contents := bundled.Files()
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		path := filepath.Join(c.Dir, name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("will not replace %s; give --dir a new folder", path)
		}
		files = append(files, outfile.Bytes(path, contents[name]))
	}
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	if err := outfile.Replace(files...); err != nil {
		return err
	}
	for _, f := range files {
		fmt.Fprintln(j.stdout, display.Text(f.Path))
	}
	return nil
}

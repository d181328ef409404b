package report

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Save writes the report to each path, in the format that its extension names.
// No file is ever half written, and none is replaced until all are ready.
func (r *Report) Save(paths ...string) error {
	var files []file
	for _, path := range paths {
		f, err := formatOf(path)
		if err != nil {
			return err
		}
		data, err := r.encode(f, false)
		if err != nil {
			return err
		}
		files = append(files, file{path, data})
	}
	return replace(files)
}

// CheckPaths reports, before a long run, why [Report.Save] must not be given
// outputs: an unknown extension, a missing folder, or a file that is one of the
// inputs under any name. An input that is a folder stands for the files in it.
func CheckPaths(outputs, inputs []string) error {
	for _, path := range outputs {
		if _, err := formatOf(path); err != nil {
			return err
		}
		folder, err := os.Stat(filepath.Dir(path))
		if err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		existing, err := os.Stat(path)
		if err != nil {
			continue
		}
		if !existing.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
		}
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && (os.SameFile(info, existing) || os.SameFile(info, folder)) {
				return fmt.Errorf("will not write %s over the input %s; choose another name", path, input)
			}
		}
	}
	return nil
}

func formatOf(path string) (Format, error) {
	var known []string
	for _, f := range formats() {
		if slices.Contains(encoders[f].extensions, strings.ToLower(filepath.Ext(path))) {
			return f, nil
		}
		known = append(known, encoders[f].extensions[0])
	}
	return "", fmt.Errorf("cannot tell the format of %s: end its name in one of %s", path, strings.Join(known, ", "))
}

type file struct {
	path string
	data []byte
}

// replace writes each file beside its place, and then renames them all.
func replace(files []file) error {
	staged := make([]string, len(files))
	for i, f := range files {
		staged[i] = filepath.Join(filepath.Dir(f.path), ".verify-"+rand.Text())
		defer os.Remove(staged[i])
		if err := stage(staged[i], f); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err // The staged name would only confuse.
			}
			return fmt.Errorf("cannot write %s: %w", f.path, err)
		}
	}
	for i, f := range files {
		if err := os.Rename(staged[i], f.path); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.path, errors.Unwrap(err))
		}
	}
	return nil
}

// stage writes f under a new name, with the permissions of the file that it will replace.
func stage(name string, f file) error {
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(f.path); err == nil {
		if !old.Mode().IsRegular() {
			return errors.New("it is not an ordinary file")
		}
		mode = old.Mode().Perm()
	}
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = out.Write(f.data); err == nil {
		err = out.Sync()
	}
	if closing := out.Close(); err == nil {
		err = closing
	}
	return err
}

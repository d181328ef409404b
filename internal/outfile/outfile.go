// Package outfile writes files whole or not at all, and never over an input.
package outfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A File is a path, and what to write there.
type File struct {
	Path  string
	Write func(io.Writer) error
}

// Bytes returns the file that holds data.
func Bytes(path string, data []byte) File {
	return File{path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// Check reports, before a long run, why path must not be written. An input that is a folder stands for all that lies below it.
func Check(path string, inputs []string) error {
	target := resolve(path)
	folder, err := os.Stat(filepath.Dir(target))
	if err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(target))
	}
	if err := Outside(path, inputs); err != nil {
		return err
	}
	name, err := staging.add(target)
	if err != nil {
		return err
	}
	defer staging.remove(name)
	return cannotWrite(path, stage(name, Bytes(target, nil)))
}

// Outside returns an error if path is one of the inputs under any name, or lies below one.
func Outside(path string, inputs []string) error {
	target, err := filepath.Abs(resolve(path))
	if err != nil {
		return err
	}
	// What does not exist yet lies where the nearest folder that does is.
	for missing := ""; ; target, missing = filepath.Dir(target), filepath.Base(target) {
		if found, err := filepath.EvalSymlinks(target); err == nil || target == filepath.Dir(target) {
			return below(path, found, missing == "", inputs)
		}
	}
}

// below returns an error if an existing place, or a folder above it, is an input. Itself says that the place is the path.
func below(path, place string, itself bool, inputs []string) error {
	var all []fs.FileInfo
	for _, input := range inputs {
		info, _ := os.Stat(input) // One that is missing is the same as no file.
		all = append(all, info)
	}
	for ; ; place, itself = filepath.Dir(place), false {
		info, _ := os.Stat(place)
		switch at := slices.IndexFunc(all, func(input fs.FileInfo) bool { return os.SameFile(input, info) }); {
		case at >= 0 && itself && (info.Mode().IsRegular() || info.IsDir()):
			return fmt.Errorf("will not write %s over the input %s; choose another name", path, inputs[at])
		case at >= 0 && !itself:
			return fmt.Errorf("will not write %s inside the input %s; choose another folder", path, inputs[at])
		case place == filepath.Dir(place):
			return nil
		}
	}
}

// Replace writes each file beside its place, and then renames them all. A
// symbolic link stays, and the file that it leads to keeps its mode.
func Replace(files ...File) (err error) {
	staged := make([]string, len(files))
	for i, f := range files {
		target := resolve(f.Path)
		if staged[i], err = staging.add(target); err != nil {
			return err
		}
		defer staging.remove(staged[i])
		if err := stage(staged[i], File{target, f.Write}); err != nil {
			return cannotWrite(f.Path, err)
		}
	}
	staging.Lock() // An interrupt comes before all the renames, or after them.
	defer staging.Unlock()
	for i, f := range files {
		if err := os.Rename(staged[i], resolve(f.Path)); err != nil {
			return cannotWrite(f.Path, errors.Unwrap(err))
		}
		// Not every system can sync a folder, and the file is whole either way.
		if folder, err := os.Open(filepath.Dir(staged[i])); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	return nil
}

// resolve follows symbolic links, even to a file that does not exist yet.
func resolve(path string) string {
	const mostLinks = 40 // as in Linux; stage refuses what is still a link
	for range mostLinks {
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(link) {
			link = filepath.Join(folder, link)
		}
		path = link
	}
	return path
}

func cannotWrite(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // The staged name would only confuse.
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// stage writes f under a new name, with the mode of the file that it will replace.
func stage(name string, f File) (err error) {
	old, absent := os.Lstat(f.Path)
	switch {
	case errors.Is(absent, fs.ErrNotExist):
	case absent != nil:
		return absent
	case !old.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	out, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	if absent == nil {
		if err := out.Chmod(old.Mode().Perm()); err != nil { // OpenFile would apply the umask.
			return err
		}
	}
	w := bufio.NewWriter(out)
	return cmp.Or(f.Write(w), w.Flush(), out.Sync())
}

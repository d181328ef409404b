package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/dataset/remote"
)

// A side says whether a shard is read as one of a pair, which changes what the flags mean for it.
type side int

const (
	alone side = iota
	newer
	older
)

// A shard is one file of vectors, with all that a worker needs to read it.
type shard struct {
	Path string
	// Set names the whole input.
	Set string
	// Files holds the path, and the files of its labels, ids, groups and texts.
	Files   []string
	Options vecfile.Options
	Side    side
}

// tagNouns names what [shard.tags] returns.
var tagNouns = [...]string{"labels", "ids", "groups", "texts"}

func (s *shard) tags() []*[]string {
	return []*[]string{&s.Options.Labels, &s.Options.IDs, &s.Options.Groups, &s.Options.Texts}
}

// Scan implements [generators.Source]. The readers seek, and Beam's file
// systems cannot, so an object is first copied to this machine's disk.
func (s shard) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	var m mirror
	defer m.remove()
	for _, file := range s.Files {
		if err := m.fetch(ctx, file); err != nil {
			return generators.Origin{}, err
		}
	}
	rows, err := s.open(ctx, &m)
	if err != nil {
		return generators.Origin{}, m.reword(err)
	}
	o, err := rows.Scan(ctx, yield)
	o.Name, o.Labels = s.Set, m.restore(o.Labels)
	for i := range o.Files {
		o.Files[i].Name = m.restore(o.Files[i].Name)
	}
	for i := range o.Warnings {
		o.Warnings[i] = m.restore(o.Warnings[i])
	}
	return o, m.reword(err)
}

func (s shard) open(ctx context.Context, m *mirror) (generators.Source, error) {
	for _, names := range s.tags() {
		if len(*names) == 1 {
			*names = []string{m.local((*names)[0])}
		}
	}
	path := []string{m.local(s.Path)}
	if s.Side == alone {
		return vecfile.Open(ctx, s.Options, path...)
	}
	if s.Options.ReferenceTexts != nil {
		s.Options.ReferenceTexts = s.Options.Texts // which are the reference's, for this shard alone
	}
	set, reference, err := vecfile.OpenPair(ctx, s.Options, path, path)
	if s.Side == newer {
		return set, err
	}
	return reference, err
}

// A mirror is a temporary folder of copies of objects. A copy keeps its object's
// folders, whose names may be columns, as in label=spam/part-0.parquet.
type mirror struct {
	folder  string
	fetched []string
}

// local returns the name by which the readers know a file.
func (m *mirror) local(name string) string {
	if !remote.IsObject(name) {
		return name
	}
	return m.folder + "/" + strings.Replace(name, "://", "/", 1)
}

// restore gives the copies in a text their objects' names again.
func (m *mirror) restore(text string) string {
	for _, name := range m.fetched {
		text = strings.ReplaceAll(text, m.local(name), name)
	}
	return text
}

func (m *mirror) reword(err error) error {
	if err == nil || m.restore(err.Error()) == err.Error() {
		return err
	}
	return errors.New(m.restore(err.Error()))
}

func (m *mirror) fetch(ctx context.Context, name string) (err error) {
	if !remote.IsObject(name) || slices.Contains(m.fetched, name) {
		return nil
	}
	if slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "..") {
		return fmt.Errorf("%s: a folder named .. cannot be copied to a disk", name)
	}
	if m.folder == "" {
		if m.folder, err = os.MkdirTemp("", "verify-"); err != nil {
			return err
		}
	}
	m.fetched = append(m.fetched, name)
	if err := os.MkdirAll(filepath.Dir(m.local(name)), 0o700); err != nil {
		return err
	}
	return read(ctx, name, func(r io.Reader) error {
		file, err := os.Create(m.local(name))
		if err != nil {
			return err
		}
		_, err = io.Copy(file, r)
		return cmp.Or(err, file.Close())
	})
}

func (m *mirror) remove() { os.RemoveAll(m.folder) }

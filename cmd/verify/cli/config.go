package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/embedverify/internal/display/suggest"
)

const maxConfigBytes = 1 << 20

// configArgs returns a config file as flags, so that both get the same parsing
// and the same errors. It leaves out what the command line has set, and the
// keys of other commands, so that one file can serve them all.
func configArgs(path string, line *kong.Context) ([]string, error) {
	table, err := readConfig(path)
	if err != nil {
		return nil, err
	}
	known, given := configKeys(line.Model), givenFlags(line)
	var args []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := strings.ReplaceAll(key, "_", "-")
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: unknown key %q%s", path, key, suggest.Hint(name, known))
		}
		if _, both := table[name]; both && name != key {
			return nil, fmt.Errorf("%s: %q and %q are the same key", path, name, key)
		}
		at := slices.IndexFunc(line.Flags(), func(f *kong.Flag) bool { return f.Name == name })
		if at < 0 || !applies(line.Flags()[at], line.Selected()) {
			continue
		}
		f := line.Flags()[at]
		if slices.Contains(given, f) && !f.IsMap() {
			continue
		}
		values, err := configValues(f, table[key])
		if err != nil {
			return nil, fmt.Errorf("%s: %s %w", path, key, err)
		}
		for _, v := range values {
			args = append(args, "--"+name+"="+v)
		}
	}
	return args, nil
}

func readConfig(path string) (table map[string]any, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxConfigBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxConfigBytes {
		return nil, fmt.Errorf("%s: over 1 MiB, which is too large for a config file", path)
	}
	err = toml.Unmarshal(text, &table)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		row, _ := bad.Position()
		return nil, fmt.Errorf("%s: line %d: %w", path, row, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

func configKeys(app *kong.Application) (keys []string) {
	for _, node := range append([]*kong.Node{app.Node}, app.Children...) {
		for _, f := range node.Flags {
			if f.Name != "help" && f.Name != "version" && f.Name != "config" {
				keys = append(keys, f.Name)
			}
		}
	}
	return keys
}

// configValues writes a TOML value as the arguments of f, one for each time it is repeated.
func configValues(f *kong.Flag, value any) (values []string, err error) {
	switch v := value.(type) {
	case map[string]any:
		given, ok := f.Target.Interface().(map[string]float64)
		if !ok {
			return nil, errors.New("cannot be a table")
		}
		for _, id := range slices.Sorted(maps.Keys(v)) {
			if _, ok := given[id]; !ok {
				values = append(values, fmt.Sprintf("%s=%v", id, v[id]))
			}
		}
		return values, nil
	case []any:
		if !f.IsSlice() {
			return nil, errors.New("takes one value, not a list")
		}
		for _, item := range v {
			values = append(values, kong.JoinEscaped([]string{fmt.Sprint(item)}, f.Tag.Sep))
		}
		return values, nil
	}
	if f.IsMap() {
		return nil, errors.New(`must be a table, with lines such as "concentration/law" = 0.15`)
	}
	return []string{fmt.Sprint(value)}, nil
}

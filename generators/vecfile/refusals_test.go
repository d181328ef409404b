package vecfile

import (
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

func TestRefusals(t *testing.T) {
	x := newFixture(1, 12, 4)
	wide := "a,b,c,d\n" + x.lines("VALUES\n", ",")
	long := newFixture(1, table.SampleRows+1, 4)
	with := func(members map[string]string, name, data string) string {
		members[name] = data
		return npz(members)
	}
	for _, c := range []struct {
		name, data, want string
		Options
	}{
		{name: "x.npy", data: "\n", want: "empty"},
		{name: "x.npy", data: "version https://git-lfs.github.com/spec/v1\n", want: "git lfs pull"},
		{name: "x.npy", data: "\n<!DOCTYPE html>", want: "web page"},
		{name: "x.npy", data: raw[float32](1, 2, 3), want: "expected a .npy file"},
		{name: "x.pkl", data: "\x80\x04\x95", want: "pickle"},
		{name: "x.zip", data: strings.ReplaceAll(npz(map[string]string{"data": ""}), "data.npy", "data.csv"), want: "unpack it"},
		{name: "x.bin", data: "\xba\x16\x4f\x2f\x0c", want: ".vec"},
		{name: "x.dat", data: raw[float32](1, 2, 3), want: "no known format"},
		{"x", wide, `unknown input format "xls"`, Options{Format: "xls"}},

		{name: "x.npy", data: npy("<f4", "4000000000, 768", "1234"), want: "truncated: the header promises 4000000000 × 768"},
		{name: "x.npy", data: npy("<f4", "4611686018427387904, 4", ""), want: "truncated"},
		{name: "x.npy.gz", data: gzipped(npy("<f4", "1, 4000000000", "")), want: "limit"},
		{name: "x.npy", data: npyMagic + "\x02\x00\xff\xff\xff\x7f", want: "limit"},
		{name: "x.npy", data: x.npy() + x.npy(), want: "several arrays"},
		{name: "x.npy", data: npy("|O", "2,", "\x80"), want: "pickle"},
		{name: "x.npy", data: npy("<c8", "1, 1", "12345678"), want: `"<c8"`},
		{name: "x.npy", data: npyList[float32]("<f4", 1, 2), want: "a single vector"},
		{name: "x.npy", data: npy("|u1", "2, 2, 2", "12345678"), want: "pool"},
		{name: "x.npy", data: npy("<f4", "0, 3", ""), want: "no vector"},
		{"x.npy", x.npy(), "no columns", Options{Column: "e"}},
		{"x.npy", x.npy(), "no such file", Options{Labels: []string{"missing.txt"}}},
		{"x.npy", x.npy(), "row 0: --unpack-bits expects bytes", Options{UnpackBits: true}},
		{name: "x.npz", data: npz(map[string]string{"train": x.npy(), "test": x.npy()}), want: "test (12 × 4 float32), train"},
		{"x.npz", npz(map[string]string{"train": x.npy()}), `did you mean "train"`, Options{Column: "trian"}},
		{"x.npz", npz(map[string]string{"x": x.npy(), "y": npyList[int8]("|i1", 1)}), "1 labels for 12 rows", Options{Labels: []string{"y"}}},
		{name: "x.npz", data: with(x.sparse("csr"), "shape", npyList[int32]("<i4", 12, 3)), want: "outside"},
		{name: "x.npz", data: with(x.sparse("csr"), "indptr", npyList[int32]("<i4", 0, 48)), want: "indptr"},
		{name: "x.npz", data: with(x.sparse("coo"), "shape", npyList[int64]("<i8", 1<<40, 4)), want: "promises"},
		{name: "x.safetensors", data: raw[uint64](1<<31) + `{"x":1}`, want: "limit"},
		{name: "x.safetensors", data: safetensors(`{"x":{"dtype":"F32","shape":[9,9],"data_offsets":[0,4]}}`, "1234"), want: "truncated"},
		{name: "x.parquet", data: "PAR1\x15" + raw[uint32](1<<31) + "PAR1", want: "footer claims"},
		{name: "x.fvecs", data: x.fvecs() + raw[int32](3, 0, 0, 0), want: "row 12: expected the dimension 4"},
		{name: "x.bin", data: x.wordBinary() + "\nmore ", want: "more data"},

		{name: "x.txt", data: "a 1.5 2.5\nb 1.5 2.5\nc 0.5 1.5 2.5\n", want: "line 3: expected a word and 2 values, but found 3"},
		{name: "x.txt", data: "a 1.5 2.5\nb 1.5 2.5\nc 1.5 2.5x\n", want: `line 3: expected a word and its numbers, but found "2.5x"`},
		{name: "x.vec", data: "1 2\na 1.5 2.5\nb 1.5 2.5\n", want: "promises 1 words, but 2"},
		{name: "x.csv", data: wide + "1,2,3\n", want: "line 14: expected 4 cells"},
		{name: "x.csv", data: "1.5,2.5\n" + x.lines("VALUES\n", ","), want: "line 1: expected 4 cells"},
		{name: "x.csv", data: "1.5,2.5,3.5\n" + x.lines("VALUES\n", ","), want: "line 1: expected 4 cells"},
		{name: "x.csv", data: "1.5,oops,2.5,3.5\n" + x.lines("VALUES\n", ","), want: `line 1: column "1"`},
		{name: "x.csv", data: wide + "1,0x10,3,4\n", want: `line 14: column "b": expected a number such as 0.5, but found "0x10"`},
		{name: "x.csv", data: wide + "1,\"2,3,4\n", want: "line 14"},
		{name: "x.csv", data: "id,a,b,c,d\n" + x.lines("ROW,VALUES\n", ",") + "Total,1,2,3,4\n", want: "line 14: expected a vector"},
		{name: "x.csv", data: "a,b\n(0.5),1.5\n(2.5),0.5\n", want: `found "(0.5)"`},
		{name: "x.csv", data: "a;b\n1,234;5\n2,500;7\n", want: "decimals or thousands"},
		{name: "x.csv", data: "a;b\n0,5;0,25\n1.5;0,75\n", want: "expected a number"},
		{name: "x.csv", data: "id,e\n1,[0.5 ... 1.5]\n", want: `"..."`},
		{name: "x.csv", data: "id;e\n1;[0,5 1,5]\n", want: "commas between some"},
		{name: "x.csv", data: "a0,a1,b0,b1\n" + x.lines("VALUES\n", ","), want: `"a0:a1", "b0:b1"; choose one with --column`},
		{name: "x.csv", data: "id,label\n1,0\n2,1\n", want: "expected a column of flat lists"},
		{name: "x.csv", data: long.lines("LABEL,VALUES\n", ",") + "0.5,1,1,1,1\n", want: "fractions later"},
		{name: "x.csv", data: long.lines("0.0,VALUES\n", ",") + "1.0,1,1,1,1\n", want: "may be a label"},
		{name: "x.jsonl", data: `{"e":[1,2]}` + "\n\n" + `{"e":[1]}`, want: "line 3: expected 2 values"},
		{name: "x.jsonl", data: `{"e":[1.5],"f":[2.5]}` + "\n{}", want: `"e", "f"`},
		{name: "x.jsonl", data: `{"e":[1,2],"e":[3,4]}` + "\n{}", want: "twice"},
		{name: "x.jsonl", data: `{"e":[1,2]}` + "\n" + `{"e":[1,"a"]}`, want: "line 2"},
		{name: "x.jsonl", data: `{"e":[1,2]}` + "\n" + `{"e" [1,2]}`, want: "line 2: the JSON is not valid"},
		{name: "x.json", data: "[[1,2],[3]]", want: "row 1, on line 1"},
		{name: "x.json", data: "[[1,2],[3,,4]]", want: "not valid"},
		{name: "x.json", data: "[[1,2],[3,4]", want: "truncated"},
		{name: "x.json", data: strings.Repeat("[", 100) + strings.Repeat("]", 100), want: "nested deeper than the limit of 64"},
		{name: "x.json", data: `{"0":[1.5,2,3],"1":[4,5.5,6]}`, want: "may be rows or columns"},
		{name: "x.json", data: `{"train":[[1,2],[2,1]],"test":[[3,4],[4,3]]}`, want: "train, test"},
	} {
		path := write(t.TempDir(), c.name, c.data)
		_, err := Load(t.Context(), c.Options, path)
		if err == nil || !strings.Contains(err.Error(), c.name+": ") || !strings.Contains(strings.TrimPrefix(err.Error(), path), c.want) {
			t.Errorf("%s, %s: got %v, want %q", c.name, cell.Quote(c.data), err, c.want)
		}
	}
}

// Whichever word of an Arrow schema claims a vast count, the process must survive.
func TestArrowSchemasAreCheckedBeforeUse(t *testing.T) {
	data, dir, refused := newFixture(1, 3, 3).arrow(false), t.TempDir(), 0
	for at := 8; at < int(little.Uint32([]byte(data[4:]))); at += 4 {
		_, err := Load(t.Context(), Options{}, write(dir, "x.arrow", data[:at]+"\xff\xff\xff\x7f"+data[at+4:]))
		if err != nil && strings.Contains(err.Error(), "promises more than it holds") {
			refused++
		}
	}
	if refused < 3 { // the schema, the struct and the list each have a count of fields
		t.Errorf("%d schemas were refused", refused)
	}
}

type endless byte

func (e endless) Read(b []byte) (int, error) {
	for i := range b {
		b[i] = byte(e)
	}
	return len(b), nil
}

func TestEndlessLinesAreRefused(t *testing.T) {
	for _, start := range []string{"a 1 2\nb 3 4\n", "a,b\n1,2\n3,4\n5,\"", "[1,2]\n["} {
		_, err := Load(t.Context(), Options{Stdin: io.MultiReader(strings.NewReader(start), endless('7'))}, "-")
		if err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
			t.Errorf("%q: got %v", start, err)
		}
	}
}

func TestOnlyDimensionsBecomeDimensions(t *testing.T) {
	x := newFixture(1, 12, 4)
	for _, c := range []struct {
		header, layout, column string
		dims                   int
		skipped                []string
	}{
		{"", "ROW,VALUES,LABEL", "", 4, []string{"0", "5"}},
		{"", "VALUES,LABEL.000e+00", "", 4, []string{"4"}},
		{"", "VALUES,7", "", 4, []string{"4"}},
		{"", "VALUES,", "", 4, []string{"4"}},
		{"", "0.0,VALUES,0.0", "", 6, nil}, // dead units
		{"", "ROW,VALUES,LABEL", "0:5", 6, nil},
		{"V1,V2,V3,V4,V5", "ROW,VALUES", "", 4, []string{"V1"}},
		{"d0,d1,d2,d3,d4", "VALUES,LABEL", "", 5, nil},
		{"docId,score,d0,d1,d2,d3,y", "1.5,2.5,VALUES,LABEL", "", 4, []string{"docId", "score", "y"}},
		{"w,x,y,z,target", "VALUES,0.5", "", 4, []string{"target"}},
		{"a,year,b,c,d,e", "0.5,199LABEL,VALUES", "", 5, []string{"year"}},
		{"a0,a1,b0,b1", "VALUES", "b*", 2, []string{"a0", "a1"}},
	} {
		got, err := inspect(t.Context(), Options{Column: c.column, Stdin: strings.NewReader(c.header + "\n" + x.lines(c.layout+"\n", ","))}, "-")
		if err != nil {
			t.Errorf("%s over %s: %v", c.header, c.layout, err)
		} else if got.Rows != 12 || got.Dims != c.dims || !slices.Equal(got.Skipped, c.skipped) {
			t.Errorf("%s over %s: read %d × %d, and skipped %q", c.header, c.layout, got.Rows, got.Dims, got.Skipped)
		}
	}
}

package unpickle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func decode(pickle string) (Value, error) {
	return NewDecoder(BytesOf(pickle).SectionReader).Decode()
}

// show writes a value much as Python would, down to some depth.
func show(t testing.TB, v Value, depth int) string {
	if depth == 0 {
		return "…"
	}
	join := func(items []Value) string {
		var shown []string
		for _, item := range items[:min(len(items), 8)] {
			shown = append(shown, show(t, item, depth-1))
		}
		return strings.Join(shown, " ")
	}
	switch v := v.(type) {
	case nil:
		return "None"
	case String:
		return fmt.Sprintf("%q", v)
	case Bytes:
		data, err := v.Load()
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("b%q", data)
	case Tuple:
		return "(" + join(v) + ")"
	case *List:
		items, err := v.Items()
		if err != nil || len(items) != v.Len() {
			t.Fatalf("a list of %d gave %d items, %v", v.Len(), len(items), err)
		}
		return "[" + join(items) + "]"
	case *Dict:
		return "{" + join(v.Keys) + ": " + join(v.Values) + "}"
	case *Object:
		return string(v.Class) + "(" + join([]Value{v.Args, v.State, &v.Items}) + ")"
	case Persistent:
		return "<" + show(t, v.ID, depth-1) + ">"
	}
	return fmt.Sprint(v)
}

const plain = `{"a" "é\\\n": [1 -2 70000 1099511627776 -1180591620717411303424 1.5 true None] ("x" () [0.5 0.25])}`

// The first six are as Python 3 wrote them.
var examples = []struct{ name, pickle, want string }{
	{"protocol 0", "(dp0\nVa\np1\n(lp2\nI1\naI-2\naI70000\naL1099511627776L\naL-1180591620717411303424L\naF1.5\naI01\naNasV\xe9\x5cu005c\x5cu000a\np3\n(Vx\np4\n(t(lp5\nF0.5\naF0.25\natp6\ns.", plain},
	{"protocol 1", "}q\x00(X\x01\x00\x00\x00aq\x01]q\x02(K\x01J\xfe\xff\xff\xffJp\x11\x01\x00L1099511627776L\nL-1180591620717411303424L\nG?\xf8\x00\x00\x00\x00\x00\x00I01\nNeX\x04\x00\x00\x00\xc3\xa9\x5c\nq\x03(X\x01\x00\x00\x00xq\x04)]q\x05(G?\xe0\x00\x00\x00\x00\x00\x00G?\xd0\x00\x00\x00\x00\x00\x00etq\x06u.", plain},
	{"protocol 2", "\x80\x02}q\x00(X\x01\x00\x00\x00aq\x01]q\x02(K\x01J\xfe\xff\xff\xffJp\x11\x01\x00\x8a\x06\x00\x00\x00\x00\x00\x01\x8a\x09\x00\x00\x00\x00\x00\x00\x00\x00\xc0G?\xf8\x00\x00\x00\x00\x00\x00\x88NeX\x04\x00\x00\x00\xc3\xa9\x5c\nq\x03X\x01\x00\x00\x00xq\x04)]q\x05(G?\xe0\x00\x00\x00\x00\x00\x00G?\xd0\x00\x00\x00\x00\x00\x00e\x87q\x06u.", plain},
	{"protocol 4", "\x80\x04\x95[\x00\x00\x00\x00\x00\x00\x00}\x94(\x8c\x01a\x94]\x94(K\x01J\xfe\xff\xff\xffJp\x11\x01\x00\x8a\x06\x00\x00\x00\x00\x00\x01\x8a\x09\x00\x00\x00\x00\x00\x00\x00\x00\xc0G?\xf8\x00\x00\x00\x00\x00\x00\x88Ne\x8c\x04\xc3\xa9\x5c\n\x94\x8c\x01x\x94)]\x94(G?\xe0\x00\x00\x00\x00\x00\x00G?\xd0\x00\x00\x00\x00\x00\x00e\x87\x94u.", plain},
	{"protocol 5", "\x80\x05\x95G\x00\x00\x00\x00\x00\x00\x00]\x94(C(xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\x94\x8f\x94(K\x03\x90(K\x04\x91\x94\x96\x02\x00\x00\x00\x00\x00\x00\x00ab\x94e.", `[b"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx" [3] [4] b"ab"]`},
	{"items of an object", "\x80\x02ccollections\nOrderedDict\nq\x00)Rq\x01X\x01\x00\x00\x00kq\x02K\x01s.", `collections.OrderedDict(() None {"k": 1})`},
	{"Python 2 strings", "(S'it\\'s \\x00\\n'\np0\nU\x02hig0\nt.", `(b"it's \x00\n" b"hi" b"it's \x00\n")`},
	{"a call with a state", "cm\nf\n(K\x01tRK\x02b.", "m.f((1) 2 {: })"},
	{"old instances", "((K\x01im\nA\n(cm\nB\nK\x02ot.", "(m.A((1) None {: }) m.B((2) None {: }))"},
	{"persistent ids", "(Pkey\nK\x07Qt.", `(<"key"> <7>)`},
	{"a list that holds itself", "]q\x00h\x00a.", "[[[[…]]]]"},
	{"floats, and then another type", "](G?\xe0\x00\x00\x00\x00\x00\x00e(G?\xe0\x00\x00\x00\x00\x00\x00Ne.", "[0.5 0.5 None]"},
	{"pops", "K\x0120(0(K\x021.", "1"},
}

func TestDecode(t *testing.T) {
	for _, c := range examples {
		v, err := decode(c.pickle)
		if got := show(t, v, 4); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
		for cut := range len(c.pickle) {
			if _, err := decode(c.pickle[:cut]); !errors.Is(err, ErrTruncated) {
				t.Errorf("%s, cut at %d: got %v", c.name, cut, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for pickle, want := range map[string]string{
		"\x80\x06N.":                            "protocol 6",
		"\x80\x05\x97.":                         "out of band",
		"\x82\x01.":                             "private code",
		"\x8e\xff\xff\xff\xff\xff\xff\xff\xff.": "truncated",
		"X\xff\xff\xff\x7f.":                    "truncated",
		"h\x01.":                                "never stored",
		"N(a.":                                  "lacks its operands",
		"NNa.":                                  "no list",
		"}(Nu.":                                 "without a key",
		"N)R.":                                  "expected a type",
		"Fx\n.":                                 "malformed",
		"\xff":                                  "no instruction",
	} {
		if _, err := decode(pickle); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", pickle, err, want)
		}
	}
}

func TestAnyCallIsOnlyRecorded(t *testing.T) {
	for _, pickle := range []string{
		"cshop\nCart\n)R.", "\x8c\x04shop\x8c\x04Cart\x93)\x81.", "(ishop\nCart\n.", "cshop\nCart\n)R)R.", "cshop\nCart\n)RNa.",
	} {
		if v, err := decode(pickle); err != nil || v.Type() != "shop.Cart" {
			t.Errorf("%q: got %v, %v", pickle, v, err)
		}
	}
}

func TestFloatsStayInTheFile(t *testing.T) {
	var want []float64
	pickle := []byte{opEmptyList}
	for range 20 {
		pickle = append(pickle, opMark)
		for i := range 1000 {
			if i == 700 {
				pickle = binary.LittleEndian.AppendUint64(append(pickle, opFrame), 1<<16)
			}
			want = append(want, float64(len(want))/8)
			pickle = binary.BigEndian.AppendUint64(append(pickle, opBinFloat), math.Float64bits(want[len(want)-1]))
		}
		pickle = append(pickle, opAppends)
	}
	v, err := decode(string(append(pickle, opStop)))
	if err != nil {
		t.Fatal(err)
	}
	list := v.(*List)
	if got, ok, err := list.AppendFloats(nil); !ok || err != nil || !slices.Equal(got, want) || list.Len() != len(want) {
		t.Errorf("got %d floats of %d, %v, %v", len(got), list.Len(), ok, err)
	}
	if len(list.parts) != 20 {
		t.Errorf("20 batches are held as %d values", len(list.parts))
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range examples {
		f.Add(c.pickle)
	}
	f.Fuzz(func(t *testing.T, pickle string) {
		if v, err := decode(pickle); err == nil {
			show(t, v, 3)
		}
	})
}

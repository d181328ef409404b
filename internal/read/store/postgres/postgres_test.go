package postgres

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/testenv"
)

// No test in this package connects to anything.
func TestMain(m *testing.M) { testenv.Main(m) }

func TestAddresses(t *testing.T) {
	t.Setenv("PGHOST", "from.invalid")
	t.Setenv("PGPORT", "7")
	t.Setenv("PGDATABASE", "usual")
	for s, want := range map[string]string{
		"postgres://": "postgres://from.invalid:7/usual",
		"postgresql+psycopg2://u:p@db.invalid:6/app":                  "postgres://db.invalid:6/app",
		"jdbc:postgresql://db.invalid/app?password=p":                 "postgres://db.invalid:7/app",
		"host=db.invalid user=u":                                      "postgres://db.invalid:7/usual",
		"postgres://db.invalid/app?keepalives=1&client_encoding=utf8": "postgres://db.invalid:7/app",
		"postgres:///app?host=/nowhere":                               "postgres:///app",
		"host=db.invalid password='p q' dbname=app":                   "postgres://db.invalid:7/app",
		"postgres://u:p@db.invalid/app?sslmode=require":               "postgres://db.invalid:7/app",
		"postgres://u%40corp:p%2F@db.invalid/app?port=123":            "postgres://db.invalid:123/app",
	} {
		if a, err := ParseAddress(s); !IsAddress(s) || err != nil || a.String() != want {
			t.Errorf("%s: got %v, %v; want %s", s, a.config, err, want)
		}
	}
}

// People paste a password as it is, whatever marks it holds.
func TestNoPartOfAPasswordIsShown(t *testing.T) {
	forms := []string{
		"postgres://u:%s@db.invalid/app", "postgres://u:%s@db.invalid:6/app?sslmode=require", "postgres://db.invalid/app?password=%s",
		"host=db.invalid dbname=app password=%s", "password=%s host=db.invalid", "Host=db.invalid;Password=%s;Database=app",
	}
	piece := rapid.SampledFrom([]string{"Zq", "Zq", "9876", "@", ":", "/", "?", "#", "&", "=", " ", "'", "%", `\`, ",", ";", "[", "]"})
	rapid.Check(t, func(t *rapid.T) {
		password := strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "password"), "")
		for _, form := range forms {
			s := fmt.Sprintf(form, password)
			a, err := ParseAddress(s)
			shown := fmt.Sprint(err)
			if err == nil { // a failure to connect shows the user too, and a server may quote a setting
				shown = fmt.Sprint(a, a.config.User, a.config.RuntimeParams)
				for _, other := range a.config.Fallbacks {
					shown += fmt.Sprint(other.Host, other.Port)
				}
			}
			if !IsAddress(s) || strings.Contains(shown, "Zq") || strings.Contains(shown, "9876") {
				t.Fatalf("%s is shown as %s", s, shown)
			}
		}
		address := url.URL{Scheme: "postgres", User: url.UserPassword("u", password), Host: "db.invalid"}
		if a, err := ParseAddress(address.String()); err != nil || a.config.Password != password {
			t.Fatalf("%v: %v", address, err)
		}
	})
}

func FuzzWire(f *testing.F) {
	f.Add([]byte("\x00\x02\x00\x00\x3f\x80\x00\x00\x40\x00\x00\x00"))
	f.Add([]byte("\x00\x00\x00\x09\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x03\x3f\x80\x00\x00"))
	f.Add([]byte("\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x02\xbd\x00\x00\x00\x02\x00\x00\x00\x01\xff\xff\xff\xff\x00\x00\x00\x08\x3f\xf0\x00\x00\x00\x00\x00\x00"))
	f.Add([]byte("\x00\x00\x00\x03\xa0"))
	decoders := []decoder{dense("float32"), dense("float16"), sparse, bits, array, number("int8"), number("float4"), number("float8")}
	f.Fuzz(func(t *testing.T, value []byte) {
		for i, decode := range decoders {
			var s scratch
			if err := decode(&s, new(table.Cell), append([]byte(nil), value...)); err == nil && len(s.values) > 8*len(value) {
				t.Errorf("decoder %d made %d values of %d bytes", i, len(s.values), len(value))
			}
		}
	})
}

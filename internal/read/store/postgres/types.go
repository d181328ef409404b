package postgres

import (
	"strings"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// A column says how a field is selected, and how its binary form is decoded.
type column struct {
	table.Field
	expression string
	decode     decoder
	// extension is the schema of pgvector, if the column is a vector or a halfvec.
	extension string
}

func fieldsOf(columns []column) table.Fields {
	fields := make(table.Fields, len(columns))
	for i, c := range columns {
		fields[i] = c.Field
	}
	return fields
}

// numberType returns the type to which one of PostgreSQL's is cast, and NumPy's name for the original.
func numberType(name string) (cast, stored string) {
	switch name {
	case "int2", "int4", "int8":
		return "int8", map[string]string{"int2": "int16", "int4": "int32", "int8": "int64"}[name]
	case "float4":
		return name, "float32"
	case "float8", "numeric":
		return "float8", "float64"
	}
	return "", ""
}

// columnOf describes a column of a type, or of arrays of it. Whatever is not known is read as text.
func columnOf(name, typeName string, isArray bool) column {
	c := column{Field: table.Field{Name: name, Kind: table.List}, expression: relation.Quote(name)}
	cast, stored := numberType(typeName)
	c.DType, c.Integer = stored, cast == "int8"
	vector := map[string]struct {
		stored string
		decode decoder
	}{
		"vector": {"float32", dense("float32")}, "halfvec": {"float16", dense("float16")}, "sparsevec": {"float32", sparse},
		"bit": {"bit", bits}, "varbit": {"bit", bits},
	}[typeName]
	switch {
	case isArray && cast != "":
		c.expression, c.decode = c.expression+"::float8[]", array
	case isArray && vector.decode != nil:
		c.Kind, c.expression, c.decode = table.Nested, c.expression+"::text", text
	case isArray:
		c.Kind, c.expression, c.decode = table.Other, c.expression+"::text", text
	case vector.decode != nil:
		c.DType, c.decode, c.Integer = vector.stored, vector.decode, vector.stored == "bit"
	case typeName == "bytea":
		c.Kind, c.decode = table.Bytes, raw
	case cast != "" && typeName != "numeric": // which as an id has more digits than a float
		c.Kind, c.expression, c.decode = table.Number, c.expression+"::"+cast, number(cast)
	default:
		c.Kind, c.expression, c.decode = table.Text, c.expression+"::text", text
	}
	return c
}

// memberOf selects a key within JSON. An escape string means the same whatever the server's settings.
func memberOf(c column, m relation.Member) column {
	keys := make([]string, len(m.Path))
	for i, key := range m.Path {
		keys[i] = "E'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(key) + "'"
	}
	return column{Field: table.Field{Name: m.Name, Kind: table.Text}, expression: relation.Quote(c.Name) + "::jsonb #>> ARRAY[" + strings.Join(keys, ", ") + "]", decode: text}
}

package unpickle

import (
	"slices"
)

// compose carries out an instruction that makes a value of others.
func (d *Decoder) compose(op byte) {
	switch op {
	case opEmptyTuple:
		d.push(Tuple{})
	case opTuple1, opTuple2, opTuple3:
		d.push(Tuple(slices.Clone(d.popN(int(op-opTuple1) + 1))))
	case opTuple:
		d.push(Tuple(slices.Clone(d.popMark())))
	case opEmptyList, opEmptySet:
		d.push(&List{})
	case opList, opFrozenSet:
		items := slices.Clone(d.popMark())
		d.push(&List{items, len(items)})
	case opAppend:
		d.append(d.popN(1))
	case opAppends, opAddItems:
		d.append(d.popMark())
	case opEmptyDict:
		d.push(&Dict{})
	case opDict:
		items := slices.Clone(d.popMark())
		d.push(&Dict{})
		d.assign(items)
	case opSetItem:
		d.assign(d.popN(2))
	case opSetItems:
		d.assign(d.popMark())
	case opPersID:
		d.persistent(String(d.line()))
	case opBinPersID:
		d.persistent(d.pop())
	default:
		d.construct(op)
	}
}

// construct records an instruction with which Python would import or call something.
func (d *Decoder) construct(op byte) {
	switch op {
	case opGlobal:
		d.push(d.global())
	case opStackGlobal:
		name, module := popAs[String](d), popAs[String](d)
		d.push(Global(module + "." + name))
	case opNewObjEx:
		d.pop() // the keyword arguments
		fallthrough
	case opReduce, opNewObj:
		args, class := popAs[Tuple](d), d.popClass()
		d.push(&Object{Class: class, Args: args})
	case opInst:
		d.push(&Object{Class: d.global(), Args: slices.Clone(d.popMark())})
	case opObj:
		items := slices.Clone(d.popMark())
		if len(items) == 0 {
			d.damaged("a call names no class")
			return
		}
		d.push(items[0])
		d.push(&Object{Class: d.popClass(), Args: items[1:]})
	case opBuild:
		state := d.pop()
		if o, ok := d.top().(*Object); ok {
			o.State = state
			d.readArray(o)
		} else {
			d.damaged("a state is given to something that is no object")
		}
	default:
		d.damaged("0x%02x is no instruction", op)
	}
}

func (d *Decoder) persistent(id Value) {
	d.Persistent = append(d.Persistent, id)
	d.push(Persistent{id})
}

func (d *Decoder) global() Global { return Global(d.line() + "." + d.line()) }

// popClass names what is called. That may be the result of a call, such as functools.partial.
func (d *Decoder) popClass() Global {
	if o, ok := d.top().(*Object); ok {
		d.pop()
		return o.Class
	}
	return popAs[Global](d)
}

func (d *Decoder) append(items []Value) {
	l, ok := d.top().(*List)
	if o, isObject := d.top().(*Object); isObject {
		l, ok = &o.Appended, true
	}
	if !ok {
		d.damaged("items are added to something that is no list")
		return
	}
	l.parts, l.n = append(l.parts, items...), l.n+len(items)
}

// appendRun takes a MARK that is followed by floats and APPENDS as one step, and
// leaves the floats in the file. Python writes a list in batches of 1,000.
func (d *Decoder) appendRun() bool {
	if len(d.stack) == d.floor() {
		return false
	}
	l, ok := d.top().(*List)
	if !ok {
		return false
	}
	for size, floats := 0, 0; ; size += runStride {
		code, err := d.in.Peek(size + 1)
		if err != nil {
			return false
		}
		switch code[size] {
		case opBinFloat:
			floats++
		case opFrame:
		case opAppends:
			if floats == 0 {
				return false
			}
			l.parts, l.n = append(l.parts, run{d.bytes(uint64(size)), floats}), l.n+floats
			d.number(1)
			return true
		default:
			return false
		}
	}
}

func (d *Decoder) assign(items []Value) {
	dict, ok := d.top().(*Dict)
	if o, isObject := d.top().(*Object); isObject {
		dict, ok = &o.Items, true
	}
	if !ok || len(items)%2 != 0 {
		d.damaged("items are assigned to something that is no dict, or without a key")
		return
	}
	for pair := range slices.Chunk(items, 2) {
		dict.Keys, dict.Values = append(dict.Keys, pair[0]), append(dict.Values, pair[1])
	}
}

package unpickle

func (d *Decoder) push(v Value) { d.stack = append(d.stack, v) }

// floor returns the height of the stack at the last mark, below which nothing may be taken.
func (d *Decoder) floor() int {
	if len(d.marks) == 0 {
		return 0
	}
	return d.marks[len(d.marks)-1]
}

// popN returns the top n values, which the next push overwrites.
func (d *Decoder) popN(n int) []Value {
	rest := len(d.stack) - n
	if rest < d.floor() {
		d.damaged("an instruction lacks its operands")
		return make([]Value, n)
	}
	items := d.stack[rest:]
	d.stack = d.stack[:rest]
	return items
}

func (d *Decoder) pop() Value { return d.popN(1)[0] }

func (d *Decoder) top() Value {
	v := d.pop()
	d.push(v)
	return v
}

func popAs[T Value](d *Decoder) T {
	v, ok := d.pop().(T)
	if !ok {
		d.damaged("expected a %s", v.Type())
	}
	return v
}

// popMark is popN for all that was pushed since the last mark.
func (d *Decoder) popMark() []Value {
	if len(d.marks) == 0 {
		d.damaged("an instruction lacks its mark")
		return nil
	}
	items := d.popN(len(d.stack) - d.floor())
	d.marks = d.marks[:len(d.marks)-1]
	return items
}

// discard drops the top of the stack, which may be a mark.
func (d *Decoder) discard() {
	if len(d.stack) == d.floor() {
		d.popMark()
	} else {
		d.pop()
	}
}

func (d *Decoder) recall(key uint64) {
	v, ok := d.memo[key]
	if !ok {
		d.damaged("it refers to a value that was never stored")
	}
	d.push(v)
}

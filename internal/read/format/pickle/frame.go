package pickle

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

func isFrame(o *unpickle.Object) bool {
	return o.Class.Package() == "pandas" && o.Class.Name() == "DataFrame"
}

// A block holds some columns of a frame, one to a row, and says which they are.
type block struct{ values, places unpickle.Value }

// managed returns the axes and the blocks of a frame or a series. Since pandas 1.3 a
// frame's are the arguments of its manager, and otherwise they are in the manager's state.
func managed(o *unpickle.Object) (axes unpickle.Tuple, blocks []block) {
	manager, ok := first(o.Attributes().Get("_mgr"), o.Attributes().Get("_data")).(*unpickle.Object)
	if !ok {
		return nil, nil
	}
	listed, labels := at(manager.Args, 0), at(manager.Args, 1)
	state, _ := manager.State.(unpickle.Tuple)
	if versions, ok := at(state, 3).(*unpickle.Dict); ok {
		if parts, ok := versions.Get("0.14.1").(*unpickle.Dict); ok {
			listed, labels = parts.Get("blocks"), parts.Get("axes")
		}
	}
	axes, _ = head(labels, 2) // these lists hold no floats, so nothing is read
	items, _ := head(listed, limit.Keys+1)
	for _, item := range items {
		switch b := item.(type) {
		case *unpickle.Object:
			blocks = append(blocks, block{at(b.Args, 0), at(b.Args, 1)})
		case *unpickle.Dict:
			blocks = append(blocks, block{b.Get("values"), b.Get("mgr_locs")})
		}
	}
	return axes, blocks
}

// addFrame adds a frame's columns in their order, after its index unless that only counts the rows.
func (l *layout) addFrame(path string, o *unpickle.Object, depth int) {
	axes, blocks := managed(o)
	names, err := l.labels(at(axes, 0))
	adds := make([]func(name string), len(names))
	for _, b := range blocks {
		places, errPlaces := l.labels(b.places)
		l.looks += len(places)
		for j, add := range l.columnsOf(l.look(b.values, depth), len(places), depth) {
			if n, ok := places[j].(unpickle.Int); ok && n >= 0 && int(n) < len(adds) {
				adds[n] = add
			}
		}
		if err = cmp.Or(err, errPlaces); l.err != nil {
			return
		}
	}
	if err != nil || slices.ContainsFunc(adds, func(add func(string)) bool { return add == nil }) {
		l.err = cmp.Or(err, errFrame)
		return
	}
	l.addIndex(path, at(axes, 1), depth)
	for i, add := range adds {
		add(table.Dotted(path, l.name(names[i])))
	}
}

// addIndex adds the rows' names, unless they are a range, dates, or of several levels.
func (l *layout) addIndex(path string, index unpickle.Value, depth int) {
	o, ok := index.(*unpickle.Object)
	if !ok {
		return
	}
	parts, ok := at(o.Args, 1).(*unpickle.Dict)
	if keys, err := l.items(o); err == nil && ok {
		l.addKeys(table.Dotted(path, cmp.Or(l.name(parts.Get("name")), "(key)")), keys, depth)
	}
}

// labels returns the names or the places of some columns, which may be given as a range.
func (l *layout) labels(v unpickle.Value) (unpickle.Tuple, error) {
	o, ok := v.(*unpickle.Object)
	if !ok {
		return nil, errFrame
	}
	bounds := o.Args
	if parts, ok := at(o.Args, 1).(*unpickle.Dict); ok && parts.Get("stop") != nil {
		bounds = unpickle.Tuple{parts.Get("start"), parts.Get("stop"), parts.Get("step")}
	} else if ok && parts.Get("levels") != nil {
		return nil, fmt.Errorf("the frame's columns have several levels; give each one name, or %s", dtype.Resave)
	} else if o.Class.Name() != "slice" {
		return l.items(o)
	}
	start, _ := at(bounds, 0).(unpickle.Int)
	stop, bounded := at(bounds, 1).(unpickle.Int)
	step, _ := at(bounds, 2).(unpickle.Int)
	if step = cmp.Or(step, 1); !bounded { // a slice that runs down to 0
		stop = -1
	}
	var labels unpickle.Tuple
	for n := start; step > 0 && n < stop || step < 0 && n > stop; n += step {
		if labels = append(labels, n); len(labels) > limit.Keys {
			return nil, fmt.Errorf("the frame has more columns than the limit of %d", limit.Keys)
		}
	}
	return labels, nil
}

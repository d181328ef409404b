package main

import "fmt"

// commands lists the runs of verify. An argument names a generated input if [writerOf] knows its form.
func commands(large bool) []command {
	list := []command{
		{name: "twins", line: "data 1560x300.npy --labels 1560.labels --gamma 1 --only concentration/law --only universality/eigenvector --only lssvm/twin"},
		{name: "pursuit", line: "words 15000x100.vec --docs 7000x15000.docs --only recovery/documents"},
		{name: "load", line: "inspect 15000x100.vec"},
		{name: "plain", line: "all"},
		{name: "explain", line: "explain"},
		{name: "labelled", line: "data 2000x768.npy --labels 2000.labels"},
		{name: "unlabelled", line: "data 2000x768.npy"},
		{name: "unit-labelled", line: "data 2000x768.unit.npy --labels 2000.labels"},
		{name: "unit-unlabelled", line: "data 2000x768.unit.npy"},
		{name: "wide-inspect", line: "inspect 20x131072.npy"},
		{name: "long-csv", line: "inspect 10000000.csv", refused: true},
		{name: "long-jsonl", line: "inspect 10000000.jsonl", refused: true},
		{name: "long-words", line: "inspect 10000000.txt", refused: true},
	}
	list = append(list, scaled(1)...)
	if !large {
		return list
	}
	return append(append(list, scaled(10)...),
		command{name: "parquet", line: "data 100000x768.parquet"},
		command{name: "large-sample", line: "data 10000x128.npy --labels 10000.labels --sample 10000"},
		command{name: "wide-data", line: "data 2000x131072.npy --labels 2000.labels"})
}

// scaled returns each command that has a size, at a multiple of the usual one.
func scaled(times int) []command {
	rows := 100_000 * times
	set := fmt.Sprintf("%dx768.npy", rows)
	gate := fmt.Sprintf("data %[1]dx768.written.npy --ids %[1]d.ids --only health/*,drift/*", rows)
	labelled := func(rows int) string { return fmt.Sprintf("%[1]dx768.npy --labels %[1]d.labels", rows) }
	list := []command{
		{name: "inspect", line: "inspect " + set},
		{name: "data", line: "data " + labelled(rows)},
		{name: "gate", line: gate},
		{name: "history", line: gate + fmt.Sprintf(" --history ids-%d", rows), again: true},
		{name: "texts", line: gate + fmt.Sprintf(" --texts %[1]d.texts --history texts-%[1]d", rows), again: true},
		{name: "compress", line: "compress " + set + " --queries 200x768.npy"},
		{name: "predict", line: "predict " + labelled(2000*times)},
		{name: "figures", line: "figures " + labelled(2000*times) + " --dir figures"},
		{name: "words", line: fmt.Sprintf("words %dx100.vec --docs %dx%[1]d.docs", 15_000*times, 7000*times)},
		{name: "theory", line: fmt.Sprintf("theory --cases %d", 24*times)}, // the median of the theorems' own numbers
	}
	for i := range list {
		list[i].name += fmt.Sprintf("-%dx", times)
	}
	return list
}

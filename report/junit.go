package report

import (
	"bytes"
	"encoding/xml"
	"slices"
	"strings"

	"example.com/embedverify/internal/display"
)

// JUnit is the XML that CI servers show as test results. A case is a failure
// only if it fails the run; one that did not pass, but does not block, is skipped.
const JUnit Format = "junit"

var _ = register(JUnit, encoder{[]string{".xml"}, encodeJUnit})

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
	Out   string      `xml:"system-out,omitempty"`
	Err   string      `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func encodeJUnit(b *bytes.Buffer, r *Report, _ bool) error {
	s := r.summary()
	suite := junitSuite{junitCounts: junitCounts{Name: "embedverify"}, Err: strings.Join(s.Warnings, "\n")}
	var head []string
	for _, p := range s.Points {
		head = append(head, p.Label+": "+p.Text)
	}
	for _, line := range slices.Concat(s.Leads, head) {
		suite.Out += line + "\n"
	}
	if cause := r.firstCause(); cause != "" && r.ExitCode() != 0 {
		suite.add(junitCase{Name: "cause", Class: "embedverify", Failure: &junitMessage{cause, cause + "\n" + strings.Join(head, "\n")}})
	}
	for _, facts := range append(s.Inputs, s.Run) {
		suite.Out += strings.Join(facts, ", ") + "\n"
	}
	for _, section := range r.sections() {
		for _, w := range section.Rows {
			if section.Judged == "" {
				suite.Out += display.Name(w.ID, w.Case) + ": " + metricsText(section, w) + "\n"
				continue
			}
			suite.add(r.junitCase(section, w))
		}
	}
	for _, why := range r.Decision.Reasons {
		if why.Fails && why.ID == "" {
			suite.add(junitCase{Name: "not compared: " + display.Text(why.Note), Class: "embedverify", Failure: &junitMessage{"not compared", display.Text(why.Note)}})
		}
	}
	if r.idle() {
		suite.add(junitCase{Name: "any check ran", Class: "embedverify", Error: &junitMessage{Message: r.Problems()[0], Text: r.Problems()[0]}})
	}
	b.WriteString(xml.Header)
	encoder := xml.NewEncoder(b)
	encoder.Indent("", "  ")
	err := encoder.Encode(junitSuites{junitCounts: suite.junitCounts, Suite: suite})
	b.WriteByte('\n')
	return err
}

func (r *Report) junitCase(s section, w row) junitCase {
	c := junitCase{Name: display.Name(w.ID, w.Case), Class: "embedverify." + strings.ToLower(s.Title), Out: metricsText(s, w)}
	message := &junitMessage{Message: display.Join(": ", w.Badge.Word, w.Note)}
	fails := w.result != nil && r.blocks(*w.result)
	if w.change != nil {
		c.Class = "embedverify.baseline"
		if fails = w.Blocks; fails {
			message.Message = w.Badge.Word + ": " + newProblem(w.ID, w.Case, r.account(*w.change)).Text
		}
	}
	// GitLab shows the text of the element, and not its attribute.
	message.Text = display.Join("\n", message.Message, c.Out)
	switch {
	case fails:
		c.Failure = message
	case w.Badge.Tone != good:
		c.Skipped = message
	}
	return c
}

func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// metricsText gives a row's metrics, each after the name of its column.
func metricsText(s section, w row) string {
	var parts []string
	for j, cell := range w.Cells {
		if cell != absent && cell != "" {
			parts = append(parts, s.Columns[j]+" "+cell)
		}
	}
	return strings.Join(parts, ", ")
}

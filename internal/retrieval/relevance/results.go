package relevance

// Results are the rows that an engine returned for each query, the best first. One of the three forms is set.
type Results struct {
	// Name is shown in messages, and Warnings in the report.
	Name     string
	Warnings []string
	// IDs holds the ids of the rows, by the id of the query, and Lists holds them by its position.
	IDs   map[string][]string
	Lists [][]string
	// Rows holds their positions, by that of the query. A negative one is no row.
	Rows [][]int
}

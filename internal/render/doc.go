// Package render prints what the jobs and the content models give: as text for
// a terminal, and as JSON, YAML and CSV.
package render

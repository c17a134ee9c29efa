// This keeps the Go files that npm packages bring out of "go build ./...".
module example.com/kdump/internal/dev/lint

// Package hostile holds only tests: the sweep and the fuzz targets that feed
// damaged files to the library and the dump together.
package hostile

package decompress

import "io"

// CloseWith makes [File.Close] close c too, such as the reader that was given to NewFile.
func (f *File) CloseWith(c io.Closer) { f.closers = append(f.closers, c) }

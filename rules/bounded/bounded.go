// Package bounded reads input up to a limit, and words the refusal of more.
package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// ReadFile reads a regular file of at most limit bytes, and never waits on a
// pipe. setting names what raises the limit. The error leaves out the path.
func ReadFile(path string, limit int, setting string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, WithoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > int64(limit):
		return nil, TooLarge(limit, setting)
	}
	return ReadAll(file, int(info.Size()), limit, setting)
}

// ReadAll is ReadFile for a stream, which is expected to hold about size bytes.
func ReadAll(stream io.Reader, size, limit int, setting string) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(stream, int64(limit)+1)); err != nil {
		return nil, WithoutPath(err)
	}
	if text.Len() > limit {
		return nil, TooLarge(limit, setting)
	}
	return text.Bytes(), nil
}

// WithoutPath gives the reason of an error that names a path.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// TooLarge is the refusal of input past a size limit.
func TooLarge(limit int, setting string) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return fmt.Errorf("it is over the limit of %s; raise %s in config.yml", size, setting)
}

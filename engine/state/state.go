// Package state keeps what one hook process must tell the next: what each
// conversation did, what the person ordered, and which checks passed.
//
// All of it lies in the user's private state folder. A file is either replaced
// whole or appended to with one write, so any number of hooks may run at once,
// and one that is killed loses only its own news. What cannot be understood
// counts as never written.
package state

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/rules/fspath"
)

const (
	// format is the version of every file here. One of another version is not read.
	format = 1
	// lifetime is how long a conversation or a receipt outlives its last use.
	lifetime = 14 * 24 * time.Hour
)

// Digest names a list of texts briefly, in characters that suit a file name.
func Digest(parts ...string) string { return spell(xxh3.HashString128(strings.Join(parts, "\x00"))) }

func spell(hash xxh3.Uint128) string {
	sum := hash.Bytes()
	return hex.EncodeToString(sum[:])
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// encode escapes every string, since JSON holds only UTF-8 and a path is any bytes.
func encode[T any](data T) ([]byte, error) {
	return json.Marshal(envelope[T]{format, data}, json.WithMarshalers(json.MarshalToFunc(escape)))
}

func escape(to *jsontext.Encoder, text string) error {
	return to.WriteToken(jsontext.String(url.PathEscape(text)))
}

func unescape(from *jsontext.Decoder, text *string) error {
	token, err := from.ReadToken()
	if err == nil {
		*text, err = url.PathUnescape(token.String())
	}
	return err
}

func decode[T any](text []byte) (data T, ok bool) {
	var whole envelope[T]
	if json.Unmarshal(text, &whole, json.WithUnmarshalers(json.UnmarshalFromFunc(unescape))) != nil || whole.Version != format {
		return data, false
	}
	return whole.Data, true
}

func save[T any](path string, data T) error {
	text, err := encode(data)
	if err != nil {
		return err
	}
	return disk.WritePrivate(path, text)
}

func load[T any](path string) (data T, ok bool) {
	text, err := os.ReadFile(path)
	if err != nil {
		return data, false
	}
	return decode[T](text)
}

// create opens a private file for writing, and makes its folders if need be.
func create(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o600)
		}
	}
	return file, err
}

// lock waits for a lock that the system releases if its holder dies.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}

// Prune removes the conversations and receipts that are long out of use.
func Prune() {
	for _, folder := range receiptFolders() {
		disk.RemoveOlder(folder, lifetime, nil)
	}
	disk.RemoveOlder(recentFolder(), lifetime, nil)
	folder := conversationsFolder()
	disk.RemoveOlder(folder, lifetime, func(name string) bool {
		return time.Since(Conversation{filepath.Join(folder, name)}.LastActive()) <= lifetime
	})
}

func conversationsFolder() string { return filepath.Join(fspath.StateHome(), "conversations") }

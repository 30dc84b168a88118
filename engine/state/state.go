// Package state keeps what one hook process must tell the next: what each
// conversation did, what the person ordered, and which checks passed.
//
// All of it lies in the user's private state folder. A file is either replaced
// whole or appended to with one write, so any number of hooks may run at once,
// and one that is killed loses only its own news. What cannot be understood
// counts as never written.
package state

import (
	"encoding/hex"
	"net/url"
	"os"
	"strings"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/store"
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
	return json.Marshal(envelope[T]{store.EnvelopeVersion, data}, json.WithMarshalers(json.MarshalToFunc(escape)))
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
	err := json.Unmarshal(text, &whole, json.WithUnmarshalers(json.UnmarshalFromFunc(unescape)))
	if err != nil || whole.Version != store.EnvelopeVersion {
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

// Prune removes the conversations, receipts and accounts that are long out of use.
func Prune() {
	for _, folder := range receiptFolders() {
		store.Receipts.PruneFolder(folder, nil)
	}
	store.RecentHooks.Prune(nil)
	store.Conversations.Prune(func(name string) bool {
		return time.Since(Conversation{store.Conversations.Path(name)}.LastActive()) <= store.Conversations.Lifetime
	})
}

package git

import (
	"context"
	"strings"
)

// A Trailer is the value of one "Key: value" line at the end of a commit's message.
type Trailer struct{ Commit, Value string }

// Trailers returns those with a key in the commits after base, oldest first.
func (r *Repo) Trailers(ctx context.Context, base, key string) (trailers []Trailer, _ error) {
	format := "--format=%h%n%(trailers:key=" + key + ",valueonly,unfold)"
	out, err := output(r.command(ctx, "log", "-z", "--reverse", "--no-show-signature", format, base+"..HEAD", "--"))
	for _, record := range fields(out) {
		commit, values, _ := strings.Cut(record, "\n")
		for value := range strings.Lines(values) {
			trailers = append(trailers, Trailer{commit, strings.TrimSpace(value)})
		}
	}
	return trailers, err
}

package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"kelpie/rules/bounded"
)

// Objects reads stored texts through one git process, which starts at the first
// read. It is for one goroutine, which must close it.
type Objects struct {
	repo   *Repo
	limit  int
	cmd    *exec.Cmd
	stderr bytes.Buffer
	in     io.WriteCloser
	out    *bufio.Reader
	broken error
}

// Objects returns a reader of texts of at most limit bytes.
func (r *Repo) Objects(ctx context.Context, limit int) *Objects {
	return &Objects{repo: r, limit: limit, cmd: r.command(ctx, "cat-file", "--batch")}
}

// At returns a file's text in a commit, or nil if it has none there.
func (o *Objects) At(commit, path string) ([]byte, error) {
	if commit == "" {
		return nil, nil
	}
	name := o.repo.name(path)
	if !strings.ContainsAny(name, "\r\n") {
		return o.read(commit + ":" + name)
	}
	// cat-file takes a name a line, so such a file is asked for by its id.
	id, _ := output(o.repo.command(context.Background(), "rev-parse", "--quiet", "--verify", commit+":"+name))
	return o.read(strings.TrimSpace(id))
}

// Blob returns the text with an id from a Delta, or nil for the empty id.
func (o *Objects) Blob(id string) ([]byte, error) {
	if id == "" {
		return nil, nil
	}
	text, err := o.read(id)
	if text == nil && err == nil {
		err = fmt.Errorf("git does not have the object %s; clone without --filter", id)
	}
	return text, err
}

func (o *Objects) read(object string) ([]byte, error) {
	if o.broken == nil && o.out == nil {
		o.broken = o.start()
	}
	if o.broken != nil {
		return nil, o.broken
	}
	text, size, err := o.exchange(object)
	if err != nil {
		o.Close()
		o.broken = failure(&o.stderr, err)
		return nil, o.broken
	}
	if size > o.limit {
		return nil, bounded.TooLarge(o.limit, "limits.sourceFile")
	}
	return text, nil
}

func (o *Objects) start() error {
	o.cmd.Stderr = &o.stderr
	in, noInput := o.cmd.StdinPipe()
	out, noOutput := o.cmd.StdoutPipe()
	if err := errors.Join(noInput, noOutput, o.cmd.Start()); err != nil {
		return failure(&o.stderr, err)
	}
	o.in, o.out = in, bufio.NewReader(out)
	return nil
}

func (o *Objects) exchange(object string) (text []byte, size int, err error) {
	if _, err := io.WriteString(o.in, object+"\n"); err != nil {
		return nil, 0, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return nil, 0, err
	}
	about := strings.Fields(header)
	if size, err = strconv.Atoi(about[len(about)-1]); err != nil {
		return nil, 0, err
	}
	if about[1] != "blob" {
		_, err = o.out.Discard(size + 1)
		return nil, 0, err
	} else if size > o.limit {
		_, err = o.out.Discard(size + 1)
		return nil, size, err
	}
	text = make([]byte, size+1)
	_, err = io.ReadFull(o.out, text)
	return text[:size], size, err
}

// Close ends the git process, if one was started.
func (o *Objects) Close() {
	if o.in != nil {
		_ = o.in.Close()
		_ = o.cmd.Wait() // whatever went wrong, a read has reported
		o.in = nil
	}
}

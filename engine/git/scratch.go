package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// InScratch runs git in a folder of kelpie's own, the one place where it may
// write and fetch. No repository above counts, so only the user's settings do.
func InScratch(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := Open(dir).command(ctx, args...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(setting string) bool {
		return strings.HasPrefix(setting, "GIT_OBJECT_DIRECTORY=")
	})
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=https:ssh:file", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	out, err := output(cmd)
	return strings.TrimSpace(out), err
}

package command

import (
	"strings"
	"testing"

	"kelpie/rules"
	"kelpie/rules/decode"
)

func TestShortFormsMatchTheirOwnText(t *testing.T) {
	for form, want := range map[string]string{
		"git push --force|-f":               "",
		"npm|pnpm install|add --global":     "",
		"git -C ~/work push origin v*":      "",
		"git -c core.hooksPath=x commit":    "",
		"tar -czf out.tgz src":              "",
		"sudo -u root rm -rf /":             "",
		"find . -name x -exec rm":           "",
		"docker exec -it db psql -c":        "",
		"uv run pytest -x":                  "",
		"cargo +nightly test -- --ignored":  "",
		"HUSKY=0 git commit":                "",
		"/usr/bin/pip install -r a.txt":     "",
		"rm -rf $HOME/.cache":               "",
		"Remove-Item -Recurse -Force build": "",
		"chmod -R 777":                      "",
		"ssh prod systemctl restart":        "",
		"echo x > .env":                     "tool rule",
		"git add .; git push":               "one program",
		"git push|pull --help":              "manual",
		"git push --force --no-force":       "one program",
	} {
		command, err := decode.ParseCommand(form)
		if err != nil {
			t.Fatal(err)
		}
		found := Faults(&rules.Rule{Origin: rules.Origin{Root: t.TempDir()}}, command, nil)
		if want == "" && found != nil || want != "" &&
			(len(found) != 1 || found[0].Cause != rules.Dubious || !strings.Contains(found[0].Message, want)) {
			t.Errorf("%s: got %v, want %q", form, found, want)
		}
	}
}

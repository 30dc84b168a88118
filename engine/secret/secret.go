// Package secret says which files hold credentials. Their text goes to no judge,
// and is kept in no state.
package secret

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These are globs for a file's name, for its last folder and name, and for any folder above it.
const (
	names = `.env .env.* .env-* *.env .envrc .flaskenv .dev.vars .secrets .netrc _netrc .npmrc .yarnrc
		.yarnrc.yml .pypirc
		.pgpass .my.cnf .htpasswd .git-credentials .dockercfg .s3cfg .boto .vault-token .terraformrc .sentryclirc
		id_rsa* id_dsa* id_ecdsa* id_ed25519* ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx
		*.gpg *.ovpn *.tfstate *.tfstate.* *.tfvars *.tfvars.json kubeconfig *.kubeconfig credentials credentials.json
		credentials.toml credentials.y*ml credentials.tfrc.json *_credentials.json client_secret*.json
		service*account*.json secrets.json secrets.toml secrets.y*ml auth.json`
	places  = `.docker/config.json .kube/config .m2/settings.xml .gradle/gradle.properties gh/hosts.yml`
	folders = `.ssh .gnupg .aws .azure`
	// A file that ends so shows what to fill in, or is the public half of a key.
	publicEndings = `.example .sample .template .dist .pub`
)

// Named reports whether a file's name says that it holds credentials.
func Named(file string) bool {
	parts := strings.Split(strings.ToLower(filepath.ToSlash(file)), "/")
	name := parts[len(parts)-1]
	return !listed(publicEndings, path.Ext(name)) && (listed(names, name) ||
		len(parts) > 1 && listed(places, parts[len(parts)-2]+"/"+name) ||
		slices.ContainsFunc(parts, func(folder string) bool { return listed(folders, folder) }))
}

func listed(globs, name string) bool {
	for glob := range strings.FieldsSeq(globs) {
		if matched, _ := path.Match(glob, name); matched {
			return true
		}
	}
	return false
}

// Holds reports whether a text has a private key in it, and not only the words that begin one.
func Holds(text []byte) bool {
	const leastBody = 16
	for _, header := range []string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"} {
		for rest, found := text, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(header))
			body := bytes.TrimLeft(bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte(`\r`)), []byte(`\n`)), " \t\r\n")
			isEncrypted := bytes.HasPrefix(body, []byte("Proc-Type:")) || bytes.HasPrefix(body, []byte("Version:"))
			if isEncrypted || len(body) >= leastBody && !bytes.HasPrefix(body, []byte("--")) &&
				!bytes.ContainsAny(body[:leastBody], " \t\r\n\"'`{}()$%\\,") {
				return true
			}
		}
	}
	return bytes.HasPrefix(text, []byte("PuTTY-User-Key-File-"))
}

// Meant reports whether a glob asks for such files by name, as .env.* does and api/** does not.
func Meant(glob string) bool {
	name := path.Base(glob)
	return !strings.ContainsAny(name, "*?[{") ||
		Named(strings.ReplaceAll(name, "*", "")) || Named(strings.ReplaceAll(name, "*", "x"))
}

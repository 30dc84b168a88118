package secret

import (
	"strings"
	"testing"
)

func TestFilesAreKnownByName(t *testing.T) {
	for want, names := range map[bool]string{
		true: "/p/.env /p/api/.ENV.local /p/prod.env /p/id_rsa /p/.netrc /p/.npmrc /p/tls/a.pem /h/.aws/config " +
			"/h/.docker/config.json /p/terraform.tfstate.backup /p/service-account.json",
		false: "/p/.env.example /p/id_rsa.pub /p/credentials.py /p/secrets.go /p/config.json /p/environment.ts " +
			"/p/key.rs",
	} {
		for name := range strings.FieldsSeq(names) {
			if Named(name) != want {
				t.Errorf("Named(%s) is %t", name, !want)
			}
		}
	}
}

func TestAKeyIsKnownByItsBody(t *testing.T) {
	const begin = "-----BEGIN RSA PRIVATE KEY-----"
	for text, want := range map[string]bool{
		begin + "\r\nMIIEowIBAAKCAQEAmadeup\r\n":           true,
		`{"key": "` + begin + `\nMIIEowIBAAKCAQEAmadeup"}`: true,
		begin + "\nProc-Type: 4,ENCRYPTED\n":               true,
		`pem = "` + begin + `\n" + body + "\n-----END"`:    false,
		"if line == '" + begin + "':\n    return parse(x)": false,
	} {
		if Holds([]byte(text)) != want {
			t.Errorf("Holds(%q) is %t", text, !want)
		}
	}
}

func TestOnlyAGlobThatNamesASecretMeansIt(t *testing.T) {
	for glob, want := range map[string]bool{
		".env.defaults": true, "**/.env*": true, "certs/*.pem": true, "api/**": false, "*": false, "**/*.json": false,
	} {
		if Meant(glob) != want {
			t.Errorf("Meant(%s) is %t", glob, !want)
		}
	}
}

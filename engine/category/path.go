package category

import (
	"path"
	"strings"

	"kelpie/rules"
)

// byPath goes by the usual names of folders and files.
func byPath(name string) (is rules.Categories) {
	folders, base := path.Split(name)
	inProduct := false
	for folder := range strings.SplitSeq(strings.ToLower(folders), "/") {
		if is |= byFolder(folder); !inProduct {
			is |= byOuterFolder(folder)
		}
		switch folder {
		case "src", "lib", "app", "pkg", "internal", "assets", "static", "public":
			inProduct = true
		case "java", "kotlin", "scala":
			if inProduct { // the rest spells a package, such as com.acme.vendor
				return is | byName(base)
			}
		case "dist":
			if isForBrowsers(base) || strings.Contains(base, ".d.") {
				is |= rules.Generated
			}
		}
	}
	return is | byName(base)
}

func byFolder(folder string) rules.Categories {
	switch folder {
	case "generated", "__generated__", "_generated", "generated-sources":
		return rules.Generated
	case "vendor", "vendored", "_vendor", "_vendored", "third_party", "third-party", "thirdparty", "3rdparty",
		"node_modules", "bower_components", "site-packages", ".venv", ".yarn":
		return rules.Vendored
	case "test", "tests", "__test__", "__tests__", "__mocks__", "__fixtures__", "testdata", "testsuite", "e2e",
		"testutil", "testutils", "test_utils", "test-utils", "testfixtures", "androidtest", "integrationtest",
		"benches", "benchmarks":
		return rules.Tests
	case "examples", "_examples", "__examples__":
		return rules.Examples
	}
	if hasSuffix(folder, "_test", "_tests", "-test", "-tests", ".tests") {
		return rules.Tests
	}
	return 0
}

// byOuterFolder has the names that mean something else among a product's sources, as src/scripts does.
func byOuterFolder(folder string) rules.Categories {
	switch folder {
	case "spec", "specs", "fixtures", "cypress", "bench", "benchmark":
		return rules.Tests
	case "example", "samples", "demo", "demos", "doc", "docs", "docs_src":
		return rules.Examples
	case "script", "scripts", "bin", "hack", ".github":
		return rules.Scripts
	}
	return 0
}

func byName(base string) rules.Categories {
	extension := strings.ToLower(path.Ext(base))
	written := base[:len(base)-len(path.Ext(base))]
	stem := strings.ToLower(written)
	switch {
	case hasSuffix(stem, ".pb", ".pb.gw", "_pb", "_pb.d", "_pb2", "_pb2_grpc", ".gen", ".generated", "_generated",
		".min", ".g", ".freezed", ".designer") && !strings.HasPrefix(stem, "test_"),
		strings.HasPrefix(stem, "zz_generated"):
		return rules.Generated
	case hasSuffix(stem, "_test", "_tests", "_unittest", ".test", ".test-d", ".spec", ".e2e-spec", ".e2e", ".cy"),
		strings.HasSuffix(stem, ".bench"),
		stem == "test", stem == "tests", stem == "conftest", stem == "setuptests",
		strings.HasPrefix(stem, "test_") && extension != ".go",
		extension == ".rb" && strings.HasSuffix(stem, "_spec"),
		hasSuffix(extension, ".java", ".kt", ".scala", ".cs", ".swift", ".php") && hasSuffix(written, "Test", "Tests"):
		return rules.Tests
	case hasSuffix(stem, ".stories", ".story", ".example"), stem == "example":
		return rules.Examples
	case base == "build.rs", base == "noxfile.py", base == "__main__.py", stem == "gulpfile", stem == "gruntfile":
		return rules.Scripts
	}
	return 0
}

func isForBrowsers(name string) bool { return hasSuffix(name, ".js", ".mjs", ".cjs", ".css") }

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}

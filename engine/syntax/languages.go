package syntax

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/dockerfile"
	"github.com/smacker/go-tree-sitter/elixir"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/hcl"
	"github.com/smacker/go-tree-sitter/html"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	markdown "github.com/smacker/go-tree-sitter/markdown/tree-sitter-markdown"
	"github.com/smacker/go-tree-sitter/protobuf"
	"github.com/smacker/go-tree-sitter/scala"
	"github.com/smacker/go-tree-sitter/sql"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/toml"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	css "github.com/tree-sitter/tree-sitter-css/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"kelpie/engine/syntax/json"
	"kelpie/engine/syntax/lua"
)

// languages is the grammar table. The linker lays it out, so it costs a
// process nothing at start.
var languages = [...]Language{
	{
		Name: "Bash", aliases: "sh shell", interpreters: "sh bash dash ash ksh zsh bats",
		extensions: "bash bats cgi command env fcgi ksh sh tmux tool zsh",
		Comment:    Comment{Open: "#"}, bundled: bash.GetLanguage,
	},
	{Name: "C", extensions: "c h", Sigil: '𐀀', Comment: Comment{Open: "//"}, module: c.Language},
	{
		Name: "Cpp", aliases: "cc c++ cxx", extensions: "cc hpp cpp c++ hh cxx cu ino",
		Sigil: '𐀀', Comment: Comment{Open: "//"}, module: cpp.Language,
	},
	{
		Name:       "CSharp",
		aliases:    "cs c#",
		extensions: "cs",
		Sigil:      'µ',
		Comment:    Comment{Open: "//"},
		bundled:    csharp.GetLanguage,
	},
	{Name: "Css", loose: true, extensions: "css scss", Sigil: '_', Comment: Comment{"/*", "*/"}, module: css.Language},
	{
		Name:       "Dockerfile",
		loose:      true,
		aliases:    "docker",
		extensions: "dockerfile containerfile",
		files:      "Dockerfile Containerfile",
		Sigil:      'Z',
		Comment:    Comment{Open: "#"},
		bundled:    dockerfile.GetLanguage,
	},
	{
		Name: "Elixir", aliases: "ex", extensions: "ex exs", interpreters: "elixir",
		Sigil: 'µ', Comment: Comment{Open: "#"}, bundled: elixir.GetLanguage,
	},
	{
		Name:       "Go",
		aliases:    "golang",
		extensions: "go",
		Sigil:      'µ',
		Comment:    Comment{Open: "//"},
		bundled:    golang.GetLanguage,
		dialect:    &goDialect,
	},
	{
		Name: "Hcl", aliases: "terraform", extensions: "hcl nomad tf tfvars workflow",
		Sigil: 'µ', Comment: Comment{Open: "#"}, bundled: hcl.GetLanguage,
	},
	{
		Name:       "Html",
		loose:      true,
		extensions: "html htm xhtml",
		Sigil:      'z',
		Comment:    Comment{"<!--", "-->"},
		bundled:    html.GetLanguage,
	},
	{Name: "Java", extensions: "java", Comment: Comment{Open: "//"}, module: java.Language, dialect: &javaDialect},
	{
		Name: "JavaScript", aliases: "js jsx", extensions: "cjs js mjs jsx", interpreters: "node nodejs",
		Comment: Comment{Open: "//"}, bundled: javascript.GetLanguage, dialect: &javaScriptDialect,
	},
	{Name: "Json", extensions: "json", module: json.Language},
	{
		Name:       "Kotlin",
		aliases:    "kt",
		extensions: "kt ktm kts",
		Sigil:      'µ',
		Comment:    Comment{Open: "//"},
		bundled:    kotlin.GetLanguage,
	},
	{Name: "Lua", extensions: "lua", interpreters: "lua luajit", Comment: Comment{Open: "--"}, module: lua.Language},
	{
		Name:       "Markdown",
		loose:      true,
		aliases:    "md",
		extensions: "markdown md",
		Comment:    Comment{"<!--", "-->"},
		bundled:    markdown.GetLanguage,
	},
	{
		Name:         "Php",
		loose:        true,
		extensions:   "php",
		interpreters: "php",
		Sigil:        'µ',
		Comment:      Comment{Open: "//"},
		module:       php.LanguagePHPOnly,
	},
	{
		Name:       "Protobuf",
		aliases:    "proto",
		extensions: "proto",
		Sigil:      'z',
		Comment:    Comment{Open: "//"},
		bundled:    protobuf.GetLanguage,
	},
	{
		Name: "Python", aliases: "py", extensions: "py py3 pyi bzl bazel", interpreters: "python pypy uv",
		Sigil: 'µ', Comment: Comment{Open: "#"}, module: python.Language, dialect: &pythonDialect,
	},
	{
		Name: "Ruby", aliases: "rb", extensions: "rb rbw gemspec", interpreters: "ruby",
		Sigil: 'µ', Comment: Comment{Open: "#"}, module: ruby.Language,
	},
	{
		Name: "Rust", aliases: "rs", extensions: "rs",
		Sigil: 'µ', Comment: Comment{Open: "//"}, module: rust.Language, dialect: &rustDialect,
	},
	{Name: "Scala", extensions: "scala sc sbt", Comment: Comment{Open: "//"}, bundled: scala.GetLanguage},
	{Name: "Sql", loose: true, extensions: "sql", Sigil: '_', Comment: Comment{Open: "--"}, bundled: sql.GetLanguage},
	{Name: "Swift", extensions: "swift", Sigil: 'µ', Comment: Comment{Open: "//"}, bundled: swift.GetLanguage},
	{Name: "Toml", extensions: "toml", Sigil: '_', Comment: Comment{Open: "#"}, bundled: toml.GetLanguage},
	{
		Name:       "Tsx",
		extensions: "tsx",
		Comment:    Comment{Open: "//"},
		module:     typescript.LanguageTSX,
		dialect:    &javaScriptDialect,
	},
	{
		Name: "TypeScript", aliases: "ts", extensions: "ts cts mts", interpreters: "deno bun tsx ts-node",
		Comment: Comment{Open: "//"}, module: typescript.LanguageTypescript, dialect: &typeScriptDialect,
	},
	{
		Name:       "Yaml",
		loose:      true,
		aliases:    "yml",
		extensions: "yml yaml",
		Comment:    Comment{Open: "#"},
		bundled:    yamlGrammar,
	},
}

// withoutGrammar are the names of ast-grep's languages that kelpie cannot parse.
const withoutGrammar = "dart haskell hs nix solidity sol zig"

// tables returns the address of the language's TSLanguage.
func (l *Language) tables() unsafe.Pointer {
	if l.module != nil {
		return l.module()
	}
	return unwrap(l.bundled())
}

// unwrap returns the only field of a sitter.Language, which has no accessor.
func unwrap(language *sitter.Language) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(language))
}

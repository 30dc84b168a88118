package yamltext

import (
	"path/filepath"
	"strings"
)

// IsYAML reports whether a file's name is that of a YAML file.
func IsYAML(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, ".yml") || strings.EqualFold(extension, ".yaml")
}

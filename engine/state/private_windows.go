package state

import "io/fs"

// Each user has a temporary folder of their own.
func private(fs.FileInfo) bool { return true }

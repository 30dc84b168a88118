package baseline

// Files lists every file that a root's accepted findings may be read from.
func Files(root string) []string { return []string{Path(root), bullyPath(root)} }

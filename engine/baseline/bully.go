package baseline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/v2"
	"fmt"
	"path/filepath"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// A bullyList counts the entries of bully's baseline, by file. Their line numbers
// are left out, so that they too survive moved lines.
type bullyList map[string]map[bullyEntry]int

type bullyEntry struct {
	Rule     string `json:"rule_id"`
	Checksum string `json:"checksum"`
}

func bullyPath(root string) string { return filepath.Join(root, ".bully", "baseline.json") }

func decodeBully(text []byte) (bullyList, error) {
	var whole struct {
		Baseline []struct {
			bullyEntry
			File string `json:"file"`
		} `json:"baseline"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte(source.BOM)), &whole); err != nil {
		return nil, fmt.Errorf("it is not a bully baseline (%w); delete it and run `kelpie baseline`", err)
	}
	list := bullyList{}
	for _, item := range whole.Baseline {
		name := filepath.ToSlash(item.File)
		if list[name] == nil {
			list[name] = map[bullyEntry]int{}
		}
		list[name][item.bullyEntry]++
	}
	return list, nil
}

// accept lets each entry excuse all that its rule finds on one line, as bully does.
func (l bullyList) accept(name string, findings []finding.Finding) {
	type place struct {
		rule string
		line int
	}
	excused, used := map[place]bool{}, map[bullyEntry]int{}
	for i := range findings {
		found := &findings[i]
		if len(l[name]) == 0 || found.File == nil || found.Unplaced {
			continue
		}
		at := place{found.Rule.ID, found.File.LineOf(found.Span.Start)}
		if _, decided := excused[at]; !decided {
			entry := bullyEntry{at.rule, bullyChecksum(found.File, at.line)}
			used[entry]++
			excused[at] = used[entry] <= l[name][entry]
		}
		if excused[at] {
			found.Verdict = finding.Accepted
		}
	}
}

// bullyChecksum hashes a line with its end, if it has one, spelled as LF.
func bullyChecksum(file *source.File, line int) string {
	span := file.Line(line)
	if line == 0 {
		span.Start = 0
	}
	hash := sha256.New()
	if hash.Write(file.Slice(span)); line+1 < file.LineCount() {
		hash.Write([]byte{'\n'})
	}
	return hex.EncodeToString(hash.Sum(nil))
}

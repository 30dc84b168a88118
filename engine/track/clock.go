package track

import (
	"path/filepath"
	"time"
)

// clockLag bounds how far the clock that stamps files runs behind time.Now.
const clockLag = 50 * time.Millisecond

// changeTime returns when a file last changed or, for one that is gone, when
// the folder that held it did.
func changeTime(path string) time.Time {
	for {
		changed, err := statChange(path)
		if parent := filepath.Dir(path); err != nil && parent != path {
			path = parent
			continue
		}
		return changed
	}
}

// NotBefore reports whether a file's time may be moment or later. Some file
// systems round their times down, to one second or two.
func NotBefore(stamp, moment time.Time) bool {
	if stamp.Nanosecond() == 0 {
		moment = moment.Truncate(2 * time.Second)
	}
	return !stamp.Before(moment)
}

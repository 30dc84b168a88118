package judge

import (
	"errors"
	"fmt"
	"math/bits"
	"unicode"
)

// errTruncated goes with an answer about only a part of the prompt. Local
// servers drop what does not fit their context, and answer all the same.
var errTruncated = errors.New("the judge read only a part of the change")

// A usage is a server's count of what it read.
type usage struct {
	Prompt  float64 `json:"prompt_tokens"`
	Details struct {
		Cached float64 `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

// check returns errTruncated if the count is too low for the text. No count is no sign of anything.
func (u usage) check(sent string) error {
	read := int(u.Prompt)
	if u.Details.Cached > u.Prompt { // some leave out what they had cached
		read += int(u.Details.Cached)
	}
	// A count that just fills a context, whose size is a power of two, needs to be only a little low.
	full := read >= 1023 && (bits.OnesCount(uint(read)) == 1 || bits.OnesCount(uint(read+1)) == 1)
	if read > 0 && (read < fewestTokens(sent) || full && read < len(sent)/3) {
		return fmt.Errorf("%w: its server counted %d tokens in %d bytes; give the model a longer context",
			errTruncated, read, len(sent))
	}
	return nil
}

// fewestTokens is below any usual tokenizer's count. None joins two words, or a word
// and a number, and none gives a word more than one of the characters before it.
func fewestTokens(text string) int {
	const letter, digit, other = 1, 2, 3
	pieces, last, length := 0, 0, 0
	for _, r := range text {
		class := other
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			class = letter
		} else if unicode.IsDigit(r) {
			class = digit
		}
		if length++; class != last {
			last, length = class, 1
		}
		if class != other && length == 1 || class == other && length == 2 {
			pieces++
		}
	}
	return min(pieces*9/10, len(text)/5)
}

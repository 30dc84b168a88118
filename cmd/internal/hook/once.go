package hook

import (
	"encoding/binary"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/store"
)

// One event can reach kelpie several times: other agents also run Claude
// Code's hooks, and user-wide, project and plugin hooks add up. Settings cannot
// say which of those really run, since an agent skips untrusted ones in silence.
// So the first hook to arrive claims the event, and the others stay quiet.
//
// Claims live in a hash table of fixed size, which needs no pruning. A claim
// that is lost, or cannot be made, costs a second answer and never the only one.
const (
	claimSlots = 170 // fills one page
	claimSize  = 24  // the event, the hook that claimed it, and until when
)

// answeredElsewhere claims the event for the hook named from, unless another
// hook has.
func answeredElsewhere(event *agent.Event, from string) bool {
	table, err := store.OpenLocked(store.HookClaims.Path())
	if err != nil {
		return false
	}
	defer table.Close()

	key, hook, now := fingerprint(event), xxh3.HashString(from), time.Now()
	slot, claim, order := int64(key%claimSlots*claimSize), make([]byte, claimSize), binary.LittleEndian
	_, _ = table.ReadAt(claim, slot) // a slot past the end is empty
	lasts := int64(order.Uint64(claim[16:])) > now.Unix()
	if order.Uint64(claim) == key && order.Uint64(claim[8:]) != hook && lasts {
		return true
	}
	until := now.Add(event.Moment.Timeout()).Unix() // some agents run their hooks one after another
	claim = order.AppendUint64(order.AppendUint64(order.AppendUint64(claim[:0], key), hook), uint64(until))
	_, _ = table.WriteAt(claim, slot)
	return false
}

// fingerprint is the same for an event in each of an agent's dialects.
func fingerprint(event *agent.Event) (hash uint64) {
	for _, part := range identity(event, event.Moment) {
		hash = xxh3.HashStringSeed(part, hash)
	}
	return hash
}

// identity is what tells an event, if it came at this moment, from others.
func identity(event *agent.Event, moment agent.Moment) []string {
	parts := []string{string(event.Agent.Name), event.Conversation, event.Subagent, strconv.Itoa(int(moment))}
	if moment == agent.Start || moment == agent.Stop {
		return parts
	}
	call := &event.Call
	parts = append(append(parts, call.ID, string(call.Tool), call.Command), call.Reads...)
	for _, write := range call.Writes {
		parts = append(parts, write.Path)
	}
	return parts
}

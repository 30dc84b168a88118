package judge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kelpie/rules"
)

func judgedBy(t *testing.T, handler http.HandlerFunc, code string) func() string {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	model, err := Choose(rules.JudgeSettings{Endpoint: server.URL, Model: "m"}, "", "/p")
	if err != nil {
		t.Fatal(err)
	}
	return func() string { return describe(model.Judge(t.Context(), []Case{change("a", "", code)}, 0, false)) }
}

func TestAPromptThatWasTruncatedIsNoPass(t *testing.T) {
	code := strings.Repeat("limit_7 = compute_limit(7)\n", 600) // 7,000 tokens or more
	for count, truncated := range map[string]bool{
		`null`:                   false,
		`{"prompt_tokens":0}`:    false,
		`{"prompt_tokens":5500}`: false,
		`{"prompt_tokens":8192}`: false,
		`{"prompt_tokens":9,"prompt_tokens_details":{"cached_tokens":7000}}`:    false,
		`{"prompt_tokens":3000,"prompt_tokens_details":{"cached_tokens":3000}}`: true,
		`{"prompt_tokens":1000}`: true,
		`{"prompt_tokens":4096}`: true,
	} {
		judge := judgedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"{\"violations\":[]}"}}],"usage":%s}`, count)
		}, code)
		for _, when := range []string{"now", "from memory"} {
			if got := judge(); strings.Contains(got, "read only a part") != truncated || (got != "") != truncated {
				t.Errorf("%s, %s: got %q", count, when, got)
			}
		}
	}
}

func TestABusyServerIsAskedAgainAsItSays(t *testing.T) {
	tests := []struct {
		retryAfter, want   string
		refusals, requests int32
	}{
		{"0", "a:1:1 why", 2, 3},
		{"Mon, 02 Jan 2006 15:04:05 GMT", "a:1:1 why", 1, 2},
		{"0", "answered 429", 100, maxRetries + 1},
		{"3600", "the wait of 1h0m0s is longer than the time left", 1, 1},
	}
	for _, test := range tests {
		var requests atomic.Int32
		got := judgedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= test.refusals {
				w.Header().Set("Retry-After", test.retryAfter)
				http.Error(w, "busy", http.StatusTooManyRequests)
				return
			}
			fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}]}`, verdict("no-sleep", "a", "sleep()", 1))
		}, "sleep()\n")()
		if !strings.Contains(got, test.want) || requests.Load() != test.requests {
			t.Errorf("%+v: got %q after %d requests", test, got, requests.Load())
		}
	}
	for retryAfter, want := range map[string]time.Duration{"7": 7 * time.Second, "": time.Second, "soon": time.Second} {
		if got := (busyError{retryAfter: retryAfter}).wait(2); got != want {
			t.Errorf("%q: waits %v, want %v", retryAfter, got, want)
		}
	}
}

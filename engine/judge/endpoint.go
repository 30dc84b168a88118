package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"kelpie/engine/finding"
	"kelpie/rules"
)

const (
	maxAnswer  = 4 << 20
	maxRetries = 5
)

// endpoint is a judge that speaks OpenAI's chat completions.
func endpoint(settings rules.JudgeSettings) (*Model, error) {
	if settings.Model == "" {
		return nil, errors.New("judge.endpoint needs judge.model beside it")
	}
	if settings.APIKeyEnv != "" && os.Getenv(settings.APIKeyEnv) == "" {
		return nil, fmt.Errorf("judge.apiKeyEnv names %s, which is not set", settings.APIKeyEnv)
	}
	identity := settings.Endpoint + " " + settings.Model
	return &Model{identity, func(ctx context.Context, prompt Prompt) (string, error) {
		ctx, cancel := context.WithTimeout(ctx, settings.Timeout)
		defer cancel()
		answer, err := complete(ctx, settings, prompt)
		if errors.Is(err, context.DeadlineExceeded) {
			err = late(settings.Timeout)
		}
		return answer, err
	}}, nil
}

func complete(ctx context.Context, settings rules.JudgeSettings, prompt Prompt) (string, error) {
	type object = map[string]any
	body, err := json.Marshal(object{
		"model": settings.Model,
		"messages": []object{
			{"role": "system", "content": prompt.Instructions}, {"role": "user", "content": prompt.Data},
		},
		"response_format": object{
			"type":        "json_schema",
			"json_schema": object{"name": "verdict", "strict": true, "schema": jsontext.Value(schema)},
		},
	}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	data, err := postPatiently(ctx, settings, body)
	if err != nil {
		return "", err
	}
	var reply struct {
		Choices []struct {
			Message struct{ Content, Refusal string }
		}
		Usage usage
	}
	if unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		said := finding.Clip(string(data), maxQuoted)
		return "", fmt.Errorf("judge.endpoint did not answer with a chat completion: %s", said)
	}
	answer := cmp.Or(reply.Choices[0].Message.Refusal, reply.Choices[0].Message.Content)
	return answer, reply.Usage.check(prompt.Instructions + prompt.Data)
}

// unmarshal reads what a model or its server wrote, and forgives what it can.
func unmarshal(data []byte, value any) error {
	return json.Unmarshal(data, value,
		json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// A busyError is a refusal that asks for the request to be sent again.
type busyError struct {
	error
	retryAfter string
}

// wait is what the server asked for or, failing that, doubles with each retry.
func (e busyError) wait(retries int) time.Duration {
	if seconds, err := strconv.ParseUint(e.retryAfter, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(e.retryAfter); err == nil {
		return time.Until(date)
	}
	return time.Second / 4 << retries
}

// postPatiently waits out a busy server, unless that would take past the deadline.
func postPatiently(ctx context.Context, settings rules.JudgeSettings, body []byte) ([]byte, error) {
	for retries := 0; ; retries++ {
		data, err := post(ctx, settings, body)
		busy, ok := errors.AsType[busyError](err)
		if !ok || retries == maxRetries {
			return data, err
		}
		wait := busy.wait(retries)
		if deadline, _ := ctx.Deadline(); time.Until(deadline) < wait {
			return nil, fmt.Errorf("%w; the wait of %v is longer than the time left", err, wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func post(ctx context.Context, settings rules.JudgeSettings, body []byte) ([]byte, error) {
	address := strings.TrimRight(settings.Endpoint, "/") + "/chat/completions"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("judge.endpoint is not a URL: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	key := os.Getenv(settings.APIKeyEnv)
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// A redirect would send the code to a party that the user did not name.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{CheckRedirect: stay}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err == nil && response.StatusCode != http.StatusOK {
		if key != "" { // some services quote the key that they refuse
			data = bytes.ReplaceAll(data, []byte(key), []byte("$"+settings.APIKeyEnv))
		}
		err = fmt.Errorf("judge.endpoint answered %s: %s", response.Status, finding.Clip(string(data), maxQuoted))
		if response.StatusCode == http.StatusTooManyRequests {
			err = busyError{err, response.Header.Get("Retry-After")}
		}
	}
	return data, err
}

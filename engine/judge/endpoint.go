package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"kelpie/engine/finding"
	"kelpie/rules"
)

const maxAnswer = 4 << 20

// endpoint is a judge that speaks OpenAI's chat completions.
func endpoint(settings rules.JudgeSettings) (*Model, error) {
	if settings.Model == "" {
		return nil, errors.New("judge.endpoint needs judge.model beside it")
	}
	if settings.APIKeyEnv != "" && os.Getenv(settings.APIKeyEnv) == "" {
		return nil, fmt.Errorf("judge.apiKeyEnv names %s, which is not set", settings.APIKeyEnv)
	}
	return &Model{settings.Endpoint + " " + settings.Model, func(ctx context.Context, prompt Prompt) (string, error) {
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
		"model":    settings.Model,
		"messages": []object{{"role": "system", "content": prompt.Instructions}, {"role": "user", "content": prompt.Data}},
		"response_format": object{
			"type": "json_schema", "json_schema": object{"name": "verdict", "strict": true, "schema": json.RawMessage(schema)},
		},
	})
	if err != nil {
		return "", err
	}
	data, err := post(ctx, settings, body)
	if err != nil {
		return "", err
	}
	var reply struct {
		Choices []struct {
			Message struct{ Content, Refusal string }
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return "", fmt.Errorf("judge.endpoint did not answer with a chat completion: %s", finding.Clip(string(data), maxQuoted))
	}
	return cmp.Or(reply.Choices[0].Message.Refusal, reply.Choices[0].Message.Content), nil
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
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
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
	}
	return data, err
}

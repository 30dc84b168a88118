package shell

// query records what a database client would send.
func (w *walker) query(r *reading) {
	command, given := r.command, false
	for _, argument := range r.arguments {
		switch argument.role {
		case roleStatement, roleRequest:
			command.Statements, given = append(command.Statements, join(argument.words)), true
		case roleStatements:
			command.send(w.open(argument.words[0]))
			given = true
		}
	}
	if !given {
		command.send(w.stdin)
	}
}

func (c *Command) send(input *stream) {
	c.StatementFiles = append(c.StatementFiles, input.files...)
	if text := input.rest(); text != "" {
		c.Statements = append(c.Statements, Word{Text: text, Unknown: input.partial})
	} else if input.partial && input.files == nil && input.writers != nil {
		c.Statements = append(c.Statements, Word{Text: unknownText, Unknown: true})
	}
}

package rules

// A Submission is a kind of text that a command hands to git or to a forge.
type Submission string

// The submissions.
const (
	CommitMessage Submission = "commit-message"
	BranchName    Submission = "branch-name"
	PullTitle     Submission = "pr-title"
	PullBody      Submission = "pr-body"
	IssueTitle    Submission = "issue-title"
	IssueBody     Submission = "issue-body"
)

// SubmissionNames are the constants, as a rule spells them.
var SubmissionNames = []string{
	string(CommitMessage), string(BranchName), string(PullTitle), string(PullBody),
	string(IssueTitle), string(IssueBody),
}

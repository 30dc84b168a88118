package output

import (
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
)

// maxBases bounds a chain of uriBaseIds, which must not loop but might.
const maxBases = 32

// readSARIF reads the results of a SARIF 2.1 log that are failures and are not suppressed.
func readSARIF(logs []node, at *Places) (reports []Report, isSARIF bool, err error) {
	for _, log := range logs {
		for _, run := range log.get("runs").items() {
			isSARIF, err = true, cmp.Or(err, unfinished(run))
			for _, result := range run.get("results").items() {
				if stands(result) {
					reports = append(reports, sarifReport(run, result, at))
				}
			}
		}
	}
	return reports, isSARIF, err
}

// unfinished returns the tool's reasons, if it says that its run failed.
func unfinished(run node) error {
	hasFailed := func(call node) bool { return call.get("executionSuccessful").value == false }
	failed := run.get("invocations").first(hasFailed)
	if failed.value == nil {
		return nil
	}
	words := []string{"its SARIF log says that the run failed"}
	for _, key := range []string{"toolConfigurationNotifications", "toolExecutionNotifications"} {
		reason := failed.get(key).first(func(note node) bool { return note.get("level").text() == "error" })
		if reason.value == nil {
			reason = failed.get(key).first(func(node) bool { return true })
		}
		if text := reason.get("message.text").text(); text != "" {
			words = append(words, text)
		}
	}
	return errors.New(strings.Join(words, ": "))
}

func stands(result node) bool {
	accepted := result.get("suppressions").first(func(suppression node) bool {
		return cmp.Or(suppression.get("status").text(), "accepted") == "accepted"
	})
	return cmp.Or(result.get("kind").text(), "fail") == "fail" && accepted.value == nil &&
		result.get("baselineState").text() != "absent"
}

func sarifReport(run, result node, at *Places) Report {
	id, described := result.get("ruleId rule.id").text(), run.get("tool.driver.rules")
	rule := described.item(result.get("ruleIndex rule.index"))
	if rule.value == nil {
		rule = described.first(func(rule node) bool { return rule.get("id").text() == id })
	}
	report := Report{
		Message:  labelled(cmp.Or(id, rule.get("id").text()), sarifMessage(result.get("message"), rule)),
		Severity: severityOf(cmp.Or(result.get("level").text(), rule.get("defaultConfiguration.level").text())),
	}
	locations := result.get("locations").items()
	if locations == nil {
		return report
	}
	region := locations[0].get("physicalLocation.region")
	report.Line, report.Column = region.get("startLine").number(), region.get("startColumn").number()
	report.EndLine = cmp.Or(region.get("endLine").number(), report.Line)
	report.EndColumn = region.get("endColumn").number()
	return at.place(report, artifactName(run, locations[0].get("physicalLocation.artifactLocation")))
}

// sarifMessage looks up a message that is given by its id, and fills in its arguments.
func sarifMessage(message, rule node) string {
	id := message.get("id").text()
	text := cmp.Or(message.get("text").text(), rule.get("messageStrings").key(id).get("text").text(), id)
	arguments := message.get("arguments").items()
	if arguments == nil {
		return text
	}
	pairs := []string{"{{", "{", "}}", "}"}
	for i, argument := range arguments {
		pairs = append(pairs, "{"+strconv.Itoa(i)+"}", argument.text())
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// artifactName follows a location's index and its chain of bases. A base that the
// log does not define is taken for the folder in which the tool ran.
func artifactName(run, artifact node) string {
	if artifact.get("uri").value == nil {
		artifact = run.get("artifacts").item(artifact.get("index")).get("location")
	}
	name := artifact.get("uri").text()
	for range maxBases {
		if address, err := url.Parse(name); name == "" || err == nil && address.IsAbs() || name[0] == '/' {
			break
		}
		artifact = run.get("originalUriBaseIds").key(artifact.get("uriBaseId").text())
		if base := artifact.get("uri").text(); base != "" {
			name = strings.TrimSuffix(base, "/") + "/" + name
		}
	}
	if address, err := url.Parse(name); err == nil && (address.Scheme == "" || address.Scheme == "file") {
		if name = address.Path; filepath.VolumeName(strings.TrimPrefix(name, "/")) != "" {
			name = name[1:]
		}
	}
	return name
}

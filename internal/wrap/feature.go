package wrap

import (
	"fmt"
	"path/filepath"

	"holdup/internal/record"
	"holdup/internal/textfile"
)

// Options are the values of --wrap and --module.
type Options struct{ Patterns, Modules []string }

// Prepare is the record.Feature that wraps what the options name.
func (o *Options) Prepare(launch *record.Launch) error {
	rules, skipped, err := o.read()
	if err != nil || len(rules) == 0 {
		return err
	}
	for _, notice := range skipped {
		_, _ = fmt.Fprintln(launch.Notices, "holdup:", notice)
	}
	c := &coverage{rules: rules, program: launch.Program, files: map[string]*library{}}
	launch.Finishers = append(launch.Finishers, c.afterRun)
	if err := c.beforeRun(); err != nil {
		return err
	}
	launch.Settings["wrap"], err = encode(rules)
	return err
}

// read puts modules first, as they say more of a function than a pattern does.
func (o *Options) read() (rules []rule, skipped []string, err error) {
	for _, file := range o.Modules {
		text, err := textfile.Read(file)
		var more []rule
		var left []string
		if err == nil && (filepath.Ext(file) == ".tpl" || beginsTemplate.MatchString(text)) {
			more, left, err = readTemplate(file, text)
		} else if err == nil {
			more, err = readModule(file, text)
		}
		if err != nil {
			return nil, nil, err
		}
		rules, skipped = append(rules, more...), append(skipped, left...)
	}
	for _, pattern := range o.Patterns {
		more, err := patternRules(pattern)
		if err != nil {
			return nil, nil, err
		}
		rules = append(rules, more...)
	}
	return rules, skipped, nil
}

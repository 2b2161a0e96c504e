package control

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"holdup/internal/format"
	"holdup/internal/human"
	"holdup/internal/record/tracedir"
)

// Request is what a recorder can be asked.
type Request string

// The requests.
const (
	Pause  Request = "pause"
	Resume Request = "resume"
)

// Send gives the request to every recorder of the trace in dir, and waits until all have carried it out.
func (r Request) Send(dir string, patience time.Duration) error {
	manifests, err := format.ReadManifests(dir)
	if err != nil {
		return fmt.Errorf("%s is not a trace (%w): name the directory that `holdup record` is writing", dir, err)
	}
	var asked []format.Manifest
	var latest word
	for _, manifest := range manifests {
		if found, err := readWord(pathOf(manifest)); err == nil {
			asked, latest = append(asked, manifest), max(latest, found)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return r.refused(err)
		}
	}
	if len(asked) == 0 {
		return fmt.Errorf("the recording in %s has ended, so there is nothing to %s", dir, r)
	}
	wanted := latest.followedBy(r)
	for deadline := time.Now().Add(patience); len(asked) > 0 && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		var unanswered []format.Manifest
		for _, manifest := range asked {
			// The file is gone if its recorder has ended meanwhile.
			if done, err := wanted.deliver(pathOf(manifest)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return r.refused(err)
			} else if err == nil && !done {
				unanswered = append(unanswered, manifest)
			}
		}
		asked = unanswered
	}
	if len(asked) > 0 {
		return fmt.Errorf("%s did not answer within %v: it was killed or stopped, or its node is down", name(asked), patience)
	}
	if missing := manifests[0].Size - len(manifests); missing > 0 {
		return fmt.Errorf("%s of the job had not started: ask again once all have", human.Plural(missing, "rank"))
	}
	return nil
}

func (r Request) refused(err error) error {
	return fmt.Errorf("cannot %s the recording: %w; run this as its owner", r, err)
}

func pathOf(recorder format.Manifest) string {
	return filepath.Join(recorder.Dir, tracedir.ControlFile)
}

func name(recorders []format.Manifest) string {
	if recorders[0].Size == 0 {
		return "`holdup record`"
	}
	var ranks []int
	for _, recorder := range recorders {
		ranks = append(ranks, recorder.Rank)
	}
	return "the recorder of " + human.Ranks(ranks)
}

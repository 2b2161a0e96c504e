package pack

import (
	"context"
	"errors"
	"path/filepath"

	"holdup/internal/format"
	"holdup/internal/record/tracedir"
	"holdup/internal/symbol"
)

// FinishStream packs a raw stream that its recorder left behind, and returns the stream's path afterwards. One that
// may still grow stays raw. An error means that this node should leave the stream alone.
func FinishStream(path string, resolver *symbol.Resolver) (string, error) {
	if filepath.Ext(path) != format.RawSuffix {
		return path, nil
	}
	stream, err := format.OpenStream(path)
	if err != nil {
		return path, err
	}
	defer stream.Close()
	// Another node may have the files, and names that are stored are never looked up again.
	for _, event := range symbol.NamesIfOwn(stream, resolver) {
		if event.Kind == format.KindNamed && event.Named().Problem != "" {
			return path, errors.New(event.Named().Problem)
		}
	}
	dir := filepath.Dir(path)
	if !tracedir.HasEnded(path) || (Packer{Dir: dir, Resolver: resolver}).pack(path, &progressWriter{ctx: context.Background()}) != nil {
		return path, nil
	}
	return tracedir.PackedPath(path, dir), nil
}

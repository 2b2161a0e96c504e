package model

// The limits of a process's call tree. Calls beyond them still count in their regions' totals.
const (
	MaxPaths     = 100_000
	MaxPathDepth = 256
)

// PathID is a path's place in Usage.Paths.
type PathID int32

// The paths that stand for no region.
const (
	RootPath PathID = iota
	cutPath         // takes the calls that the tree has no room for
	FirstPath
)

// Path is a region as reached through one chain of others. A region that calls itself stays in its path.
type Path struct {
	Caller PathID
	Region RegionID
	Calls  int64
	Time   Nanos
	Wait   Nanos
	Depth  int32
}

type pathKey struct {
	caller PathID
	region RegionID
}

func (s *Source) path(key pathKey) PathID {
	u := &s.Usage
	caller := &u.Paths[key.caller]
	if key.caller == cutPath || caller.Region == key.region {
		return key.caller
	}
	last := &u.Totals[key.region].lastPath
	if *last != RootPath && u.Paths[*last].Caller == key.caller {
		return *last
	}
	if path, known := s.paths[key]; known {
		*last = path
		return path
	}
	if len(u.Paths) >= MaxPaths || caller.Depth >= MaxPathDepth {
		return cutPath
	}
	path := PathID(len(u.Paths))
	u.Paths, s.paths[key] = append(u.Paths, Path{Caller: key.caller, Region: key.region, Depth: caller.Depth + 1}), path
	return path
}

package export

// Cache keeps values that are slow to make, or that a shared table would need a lock for. It serves one goroutine, and its
// zero value is empty.
type Cache[K comparable, V any] struct {
	values map[K]V
	// last is the value that was asked for last, which often is again.
	lastKey K
	last    V
}

// Get returns a key's value, which it creates the first time.
func (c *Cache[K, V]) Get(key K, create func() V) V {
	if key == c.lastKey && c.values != nil {
		return c.last
	}
	value, known := c.values[key]
	if !known {
		value = create()
		if c.values == nil {
			c.values = map[K]V{}
		}
		c.values[key] = value
	}
	c.lastKey = key
	c.last = value
	return value
}

// Values returns all that have been created, by their keys.
func (c *Cache[K, V]) Values() map[K]V { return c.values }

// IDCache is a faster Cache for the model's ids, which are small. A zero value counts as missing, and so is created each
// time.
type IDCache[ID ~int32, V comparable] struct{ values []V }

// Get returns an id's value, which it creates the first time.
func (t *IDCache[ID, V]) Get(id ID, create func() V) V {
	if int(id) >= len(t.values) {
		t.values = append(t.values, make([]V, int(id)+1-len(t.values))...)
	}
	if t.values[id] == *new(V) {
		t.values[id] = create()
	}
	return t.values[id]
}

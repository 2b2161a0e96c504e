// Command goroutines has two goroutines that mostly wait for each other.
package main

import (
	"sync"
	"time"
)

func main() {
	var mutex sync.Mutex
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			for range 10 {
				mutex.Lock()
				for start := time.Now(); time.Since(start) < 10*time.Millisecond; {
				}
				mutex.Unlock()
			}
		})
	}
	group.Wait()
}

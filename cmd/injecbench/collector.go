package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector sets how far the heap may grow after each collection. Go's default of doubling collects
// hundreds of times while a run is small, and wastes memory once it is large. Only what has pointers makes a
// collection slow, so a heap of long texts needs little room.
func paceCollector() {
	const (
		smallestHeap = 4 << 20 // the runtime's own floor
		leastGrowth  = 24 << 20
		modestHeap   = 200 << 20 // up to here the heap may a little more than double, and past it grow by a quarter
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	var pace func(live, scanned int64)
	pace = func(live, scanned int64) {
		growth := max(leastGrowth, min(2*scanned, live+live/4, modestHeap-live), live/4)
		debug.SetGCPercent(int(100 * growth / max(live, smallestHeap)))
		runtime.AddCleanup(new([64]byte), func(struct{}) { // runs after the next collection
			metrics.Read(sample)
			pace(int64(sample[0].Value.Uint64()), int64(sample[1].Value.Uint64()))
		}, struct{}{})
	}
	pace(0, 0)
}

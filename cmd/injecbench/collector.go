package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by a fixed amount between collections, or by a third once that is more.
// Go's default of doubling collects hundreds of times while a run is small, and wastes memory when it is large.
func paceCollector() {
	const headroom, smallestHeap = 32 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var pace func(size uint64)
	pace = func(size uint64) {
		debug.SetGCPercent(int(max(33, 100*headroom/max(size, smallestHeap))))
		runtime.AddCleanup(new([64]byte), func(struct{}) { // runs after the next collection
			metrics.Read(live)
			pace(live[0].Value.Uint64())
		}, struct{}{})
	}
	pace(0)
}

package graph

import (
	"whyoom/internal/mem"
	"whyoom/internal/parallel"
)

// Partition sorts nodes into buckets by counting, and keeps their order within
// each. A node whose bucket is negative is left out. T must hold no pointers.
func Partition[T any](g *Graph, arena *mem.Arena, count int, bucketOf func(Node) int, item func(Node) T) [][]T {
	shares := parallel.Workers()
	next := make([][]int, shares) // by share and bucket: a count, and then where the next item goes
	for share := range next {
		next[share] = make([]int, count)
	}
	var items []T
	pass := func() {
		parallel.Each(shares, func(_, share int) {
			size, next := g.nodes/shares+1, next[share]
			for n := Node(share * size); int(n) < min((share+1)*size, g.nodes); n++ {
				if bucket := bucketOf(n); bucket >= 0 {
					if items != nil {
						items[next[bucket]] = item(n)
					}
					next[bucket]++
				}
			}
		})
	}
	pass()
	starts := make([]int, count+1)
	for bucket := range count {
		at := starts[bucket]
		for share := range next {
			next[share][bucket], at = at, at+next[share][bucket]
		}
		starts[bucket+1] = at
	}
	items = mem.Make[T](arena, starts[count])
	pass()
	buckets := make([][]T, count)
	for bucket := range buckets {
		buckets[bucket] = items[starts[bucket]:starts[bucket+1]]
	}
	return buckets
}

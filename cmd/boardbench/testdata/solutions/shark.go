package main

import "fmt"

type fish struct{ number, way int }

var dr, dc = [8]int{-1, -1, 0, 1, 1, 1, 0, -1}, [8]int{0, -1, -1, -1, 0, 1, 1, 1}

func ahead(at, way int) int {
	if r, c := at/4+dr[way], at%4+dc[way]; uint(r|c) < 4 {
		return r*4 + c
	}
	return -1
}

func hunt(sea [16]fish, shark int) int {
	eaten, best := sea[shark], 0
	sea[shark].number = 0
	for n := 1; n <= 16; n++ {
		for at, f := range sea {
			if d := f.way; f.number == n {
				for ahead(at, d) < 0 || ahead(at, d) == shark {
					d = (d + 1) % 8
				}
				sea[at], sea[ahead(at, d)] = sea[ahead(at, d)], fish{n, d}
			}
		}
	}
	for to := ahead(shark, eaten.way); to >= 0; to = ahead(to, eaten.way) {
		if sea[to].number > 0 {
			best = max(best, hunt(sea, to))
		}
	}
	return eaten.number + best
}

func main() {
	var sea [16]fish
	for i := range sea {
		fmt.Scan(&sea[i].number, &sea[i].way)
		sea[i].way--
	}
	fmt.Println(hunt(sea, 0))
}

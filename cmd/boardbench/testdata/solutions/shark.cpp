#include <algorithm>
#include <array>
#include <iostream>

struct Fish { int number, way; };
const int dr[] = {-1, -1, 0, 1, 1, 1, 0, -1}, dc[] = {0, -1, -1, -1, 0, 1, 1, 1};

int ahead(int at, int way, int step) {
	int r = at / 4 + dr[way] * step, c = at % 4 + dc[way] * step;
	return r < 0 || r > 3 || c < 0 || c > 3 ? -1 : r * 4 + c;
}

int hunt(std::array<Fish, 16> sea, int shark) {
	Fish eaten = sea[shark];
	sea[shark].number = 0;
	for (int n = 1; n <= 16; n++)
		for (int at = 0; at < 16; at++) {
			if (sea[at].number != n) continue;
			int to;
			while ((to = ahead(at, sea[at].way, 1)) < 0 || to == shark) sea[at].way = (sea[at].way + 1) % 8;
			std::swap(sea[at], sea[to]);
			break;
		}
	int best = 0;
	for (int step = 1; step <= 3; step++)
		if (int to = ahead(shark, eaten.way, step); to >= 0 && sea[to].number) best = std::max(best, hunt(sea, to));
	return eaten.number + best;
}

int main() {
	std::array<Fish, 16> sea;
	for (Fish &f : sea) std::cin >> f.number >> f.way, f.way--;
	std::cout << hunt(sea, 0) << "\n";
}

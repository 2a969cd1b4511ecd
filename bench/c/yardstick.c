// Plain C solvers for both puzzles, written the way a good contest solution is:
// fixed arrays, no allocation, no tables, no shortcuts. It is the outside
// baseline that scripts/record measures beside the Go implementations.
//
//   cc -O3 -march=native -o yardstick yardstick.c
//   yardstick shark|stacks     < cases   one answer per line
//   yardstick shark|stacks -t  < cases   median ns per case, reading excluded
//   yardstick shark|stacks -s FILE       times spans of FILE's cases on request, as
//                                        Remote in internal/suite/timing describes
//
// Input is valid judge-format cases, back to back. Nothing is validated.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct { signed char row, col, dir, alive; } Fish;
typedef struct { signed char grid[4][4]; Fish fish[17]; } Board;

typedef struct { signed char row, col, dir, height; } Piece;
typedef struct { int count; signed char color[14][14]; Piece piece[10]; } Game;

enum { WHITE, RED, BLUE };

static FILE *input;

// next returns the next number of the input, or -1 at its end.
static int next(void) {
	int c, n = 0;
	while ((c = getc_unlocked(input)) < '0')
		if (c == EOF) return -1;
	for (; c >= '0'; c = getc_unlocked(input)) n = n * 10 + c - '0';
	return n;
}

static int read_board(void *to) {
	Board *b = to;
	for (int i = 0; i < 16; i++) {
		int id = next();
		if (id < 0) return 0;
		b->grid[i / 4][i % 4] = id;
		b->fish[id] = (Fish){i / 4, i % 4, next() - 1, 1};
	}
	return 1;
}

static int hunt(Board b, int row, int col) {
	static const int dr[] = {-1, -1, 0, 1, 1, 1, 0, -1}, dc[] = {0, -1, -1, -1, 0, 1, 1, 1};
	int eaten = b.grid[row][col], dir = b.fish[eaten].dir, best = 0;
	b.grid[row][col] = b.fish[eaten].alive = 0;
	for (int id = 1; id <= 16; id++) {
		Fish *f = &b.fish[id];
		if (!f->alive) continue;
		for (int d = f->dir;; d = (d + 1) & 7) {
			unsigned r = f->row + dr[d], c = f->col + dc[d];
			if ((r | c) > 3 || (r == (unsigned)row && c == (unsigned)col)) continue;
			int other = b.grid[f->row][f->col] = b.grid[r][c];
			b.fish[other].row = f->row, b.fish[other].col = f->col;
			b.grid[r][c] = id;
			f->row = r, f->col = c, f->dir = d;
			break;
		}
	}
	for (unsigned r = row + dr[dir], c = col + dc[dir]; (r | c) < 4; r += dr[dir], c += dc[dir]) {
		int score = b.grid[r][c] ? hunt(b, r, c) : 0;
		if (score > best) best = score;
	}
	return eaten + best;
}

static int solve_board(const void *b) { return hunt(*(const Board *)b, 0, 0); }

static int read_game(void *to) {
	Game *g = to;
	int size = next();
	if (size < 0) return 0;
	g->count = next();
	memset(g->color, BLUE, sizeof g->color);
	for (int r = 1; r <= size; r++)
		for (int c = 1; c <= size; c++) g->color[r][c] = next();
	for (int i = 0; i < g->count; i++) {
		int row = next(), col = next();
		g->piece[i] = (Piece){row, col, next() - 1, 0};
	}
	return 1;
}

static int solve_game(const void *from) {
	static const int dr[] = {0, 0, -1, 1}, dc[] = {1, -1, 0, 0};
	Game g = *(const Game *)from;
	signed char stack[14][14][8], size[14][14] = {0};
	for (int i = 0; i < g.count; i++) {
		stack[g.piece[i].row][g.piece[i].col][0] = i;
		size[g.piece[i].row][g.piece[i].col] = 1;
	}
	for (int turn = 1; turn <= 1000; turn++)
		for (int i = 0; i < g.count; i++) {
			Piece p = g.piece[i];
			if (g.color[p.row + dr[p.dir]][p.col + dc[p.dir]] == BLUE) g.piece[i].dir = p.dir ^= 1;
			int r = p.row + dr[p.dir], c = p.col + dc[p.dir];
			if (g.color[r][c] == BLUE) continue;
			int top = size[p.row][p.col], height = size[r][c], red = g.color[r][c] == RED;
			for (int k = p.height; k < top; k++) {
				int id = stack[r][c][height] = stack[p.row][p.col][red ? top - 1 - (k - p.height) : k];
				g.piece[id].row = r, g.piece[id].col = c, g.piece[id].height = height++;
			}
			size[p.row][p.col] = p.height, size[r][c] = height;
			if (height >= 4) return turn;
		}
	return -1;
}

static double now_ns(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

static int ascending(const void *a, const void *b) {
	return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int serve(int (*solve)(const void *), const char *cases, size_t width, size_t count) {
	volatile int *answers = malloc(count * sizeof *answers);
	size_t first, end, repeats;
	while (answers && scanf("%zu %zu %zu", &first, &end, &repeats) == 3) {
		if (end > count) return 2;
		double start = now_ns();
		while (repeats--)
			for (size_t i = first; i < end; i++) answers[i] = solve(cases + i * width);
		printf("%.0f", now_ns() - start);
		for (size_t i = first; i < end; i++) printf(" %d", answers[i]);
		putchar('\n');
		fflush(stdout);
	}
	return !answers;
}

int main(int argc, char **argv) {
	int shark = argc > 1 && !strcmp(argv[1], "shark"), timed = argc > 2 && !strcmp(argv[2], "-t");
	int served = argc > 3 && !strcmp(argv[2], "-s");
	if (!shark && (argc < 2 || strcmp(argv[1], "stacks"))) {
		fputs("usage: yardstick shark|stacks [-t | -s FILE]\n", stderr);
		return 2;
	}
	input = served ? fopen(argv[3], "r") : stdin;
	if (!input) {
		perror(argv[3]);
		return 2;
	}
	int (*read_case)(void *) = shark ? read_board : read_game;
	int (*solve)(const void *) = shark ? solve_board : solve_game;
	size_t width = shark ? sizeof(Board) : sizeof(Game), count = 0, room = 1024;
	char *cases = malloc(room * width);
	while (cases && read_case(cases + count * width)) {
		if (!timed && !served) printf("%d\n", solve(cases));
		else if (++count == room) cases = realloc(cases, (room *= 2) * width);
	}
	if (cases && served) return serve(solve, cases, width, count);
	if (!cases || !timed) return !cases;

	enum { PASSES = 7 };
	double ns[PASSES];
	volatile int sink;
	for (int pass = 0; pass < PASSES; pass++) {
		double start = now_ns();
		for (size_t i = 0; i < count; i++) sink = solve(cases + i * width);
		ns[pass] = (now_ns() - start) / count;
	}
	(void)sink;
	qsort(ns, PASSES, sizeof *ns, ascending);
	printf("%.1f\n", ns[PASSES / 2]);
}

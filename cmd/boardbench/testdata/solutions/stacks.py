# -*- coding: cp949 -*-
# 새로운 게임 2
STEPS = [(0, 1), (0, -1), (-1, 0), (1, 0)]


def play():
    n, k = map(int, input().split())
    colours = {(r, c): int(word) for r in range(n) for c, word in enumerate(input().split())}
    piles = {cell: [] for cell in colours}
    cells, ways = [], []
    for i in range(k):
        r, c, way = (int(word) - 1 for word in input().split())
        cells.append((r, c))
        ways.append(way)
        piles[r, c].append(i)

    def ahead(i):
        return cells[i][0] + STEPS[ways[i]][0], cells[i][1] + STEPS[ways[i]][1]

    for turn in range(1, 1001):
        for i in range(k):
            if colours.get(ahead(i), 2) == 2:
                ways[i] ^= 1
            to, pile = ahead(i), piles[cells[i]]
            if colours.get(to, 2) == 2:
                continue
            moved = pile[pile.index(i):]
            del pile[-len(moved):]
            piles[to] += moved[::-1] if colours[to] == 1 else moved
            for j in moved:
                cells[j] = to
            if len(piles[to]) >= 4:
                return turn
    return -1


print(play())

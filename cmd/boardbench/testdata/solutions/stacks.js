const numbers = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
const [n, k] = numbers.splice(0, 2);
const colors = numbers.splice(0, n * n);
const color = (r, c) => (r < 0 || c < 0 || r >= n || c >= n ? 2 : colors[r * n + c]);
const piles = colors.map(() => []);
const pieces = Array.from({ length: k }, () => {
  const [row, col, direction] = numbers.splice(0, 3).map(x => x - 1);
  const piece = { row, col, direction };
  piles[row * n + col].push(piece);
  return piece;
});
const ahead = p => [p.row + [0, 0, -1, 1][p.direction], p.col + [1, -1, 0, 0][p.direction]];

function play() {
  for (let turn = 1; turn <= 1000; turn++) {
    for (const piece of pieces) {
      const bounced = color(...ahead(piece)) === 2;
      if (bounced) piece.direction ^= 1;
      const [r, c] = ahead(piece);
      if (color(r, c) === 2) continue;
      const pile = piles[piece.row * n + piece.col];
      const moved = pile.splice(pile.indexOf(piece));
      if (color(r, c) === 1) moved.reverse();
      for (const p of moved) [p.row, p.col] = [r, c];
      if (piles[r * n + c].push(...moved) >= 4) return turn;
    }
  }
  return -1;
}
console.log(play());

package boj.gold2;

import java.util.Scanner;

// 청소년 상어: 물고기는 번호 * 8 + 방향으로 적는다.
public class BOJ_19236_청소년상어 {
    static final int[] DR = {-1, -1, 0, 1, 1, 1, 0, -1}, DC = {0, -1, -1, -1, 0, 1, 1, 1};

    static int ahead(int at, int way) {
        int r = at / 4 + DR[way], c = at % 4 + DC[way];
        return r < 0 || r > 3 || c < 0 || c > 3 ? -1 : r * 4 + c;
    }

    static int hunt(int[] sea, int shark) {
        int eaten = sea[shark], best = 0;
        sea[shark] = 0;
        for (int n = 1; n <= 16; n++) {
            int at = 0;
            while (at < 16 && sea[at] / 8 != n) at++;
            if (at == 16) continue;
            int way = sea[at] % 8;
            while (ahead(at, way) < 0 || ahead(at, way) == shark) way = (way + 1) % 8;
            sea[at] = sea[ahead(at, way)];
            sea[ahead(at, way)] = n * 8 + way;
        }
        for (int to = ahead(shark, eaten % 8); to >= 0; to = ahead(to, eaten % 8)) {
            if (sea[to] == 0) continue; // 빈 칸
            best = Math.max(best, hunt(sea.clone(), to));
        }
        return eaten / 8 + best;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] sea = new int[16];
        for (int i = 0; i < 16; i++) sea[i] = in.nextInt() * 8 + in.nextInt() - 1;
        System.out.println(hunt(sea, 0));
    }
}

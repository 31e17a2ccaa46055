/* Three things that bots spend their time on. A bot's loading runs one of them, as WORK says. */
#include <stdint.h>
#include <stdio.h>

static uint64_t seed = 1;

static uint32_t draw(void) {
    seed = seed * 6364136223846793005u + 1;
    return seed >> 33;
}

static int board[7][6], height[7];

static int run(int x, int y, int dx, int dy, int side) {
    int stones = 0;
    for (x += dx, y += dy; x >= 0 && x < 7 && y >= 0 && y < 6 && board[x][y] == side; x += dx, y += dy)
        stones++;
    return stones;
}

static int wins(int x, int y, int side) {
    for (int dy = -1; dy <= 1; dy++)
        if (run(x, y, 1, dy, side) + run(x, y, -1, -dy, side) >= 3) return 1;
    return run(x, y, 0, -1, side) >= 3;
}

static int negamax(int depth, int side) {
    if (!depth) return draw() % 3 - 1;
    int best = -9;
    for (int x = 0; x < 7; x++) {
        if (height[x] == 6) continue;
        int y = height[x]++;
        board[x][y] = side;
        int value = wins(x, y, side) ? 9 : -negamax(depth - 1, 3 - side);
        board[x][--height[x]] = 0;
        if (value > best) best = value;
    }
    return best;
}

int search(void) { return negamax(8, 1); }

int network(void) {
    static float weights[256][256], inputs[256], outputs[256];
    for (int i = 0; i < 256; i++)
        for (int j = 0; j < 256; j++) weights[i][j] = draw() % 7 * 0.01f;
    for (int round = 0; round < 10000; round++) {
        inputs[round % 256] = draw() % 2;
        for (int i = 0; i < 256; i++)
            for (int j = 0; j < 256; j++) outputs[j] += weights[i][j] * inputs[i];
    }
    return outputs[draw() % 256];
}

int table(void) {
    static uint32_t entries[1 << 20];
    for (int round = 0; round < 30000000; round++) entries[draw() % (1 << 20)] += round;
    return entries[draw() % (1 << 20)];
}

int main(void) {
    fprintf(stderr, "%d", WORK());
    getchar();
}

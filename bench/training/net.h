// A small net and its training. Each game's `master` evaluates the same net.
//
// A position is SLOTS row numbers and DENSE fractions. Their rows add up to the first layer, so a
// position is cheap to evaluate from the sum of one that is nearly the same.
// Define ROWS, SLOTS, DENSE, WIDE, NARROW and MEMORY (in examples) before including this file.

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH(i, n) for (int i = 0; i < (n); i++)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { BATCH = 512 };

static uint64_t seed;

static uint32_t random_bits(void) {  // SplitMix64
    uint64_t z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (z ^ z >> 31) >> 32;
}
static int below(int n) { return (uint64_t)random_bits() * n >> 32; }
static float uniform(void) { return (random_bits() >> 8) / 16777216.0f; }
static float sigmoid(float x) { return 1 / (1 + expf(-x)); }

typedef struct {
    float rows[ROWS + DENSE][WIDE], bias[WIDE];
    float middle[WIDE][NARROW], middle_bias[NARROW];
    float last[NARROW], last_bias;
} __attribute__((aligned(32))) Weights;

typedef struct { uint16_t rows[SLOTS]; float dense[DENSE]; } Input;
typedef struct { Input input; float target; } Example;
typedef struct { Input input; float sum[WIDE]; } Cache;

typedef struct {
    Weights now, gradient, mean, square;
    Example memory[MEMORY];
    long remembered, lessons;
    double error;  // a running mean of the squared error
} Net;

static void start(Net *net) {
    EACH(i, WIDE) net->now.bias[i] = 0.2f * uniform();
    EACH(i, WIDE) EACH(j, NARROW) net->now.middle[i][j] = (2 * uniform() - 1) * sqrtf(6.0f / WIDE);
    EACH(j, NARROW) net->now.last[j] = (2 * uniform() - 1) * sqrtf(1.0f / NARROW);
}

static inline void add(float *restrict sum, const float *restrict row, float times) {
    EACH(i, WIDE) sum[i] += times * row[i];
}

static void fill(const Weights *w, Cache *cache, const Input *input) {
    float sum[WIDE];
    memcpy(sum, w->bias, sizeof sum);
    EACH(s, SLOTS) add(sum, w->rows[input->rows[s]], 1);
    EACH(d, DENSE) if (input->dense[d]) add(sum, w->rows[ROWS + d], input->dense[d]);
    memcpy(cache->sum, sum, sizeof sum);
    cache->input = *input;
}

typedef float Narrow __attribute__((vector_size(32), aligned(4)));

// The log-odds from a first layer. `hidden` receives the second.
static inline float finish(const Weights *w, const float *sum, float *hidden) {
    int active[WIDE], count = 0;
    EACH(i, WIDE) active[count] = i, count += sum[i] > 0;
    Narrow layer[NARROW / 8];
    memcpy(layer, w->middle_bias, sizeof layer);
    EACH(k, count) EACH(j, NARROW / 8)
        layer[j] += sum[active[k]] * ((const Narrow *)w->middle[active[k]])[j];
    memcpy(hidden, layer, sizeof layer);
    float out = w->last_bias;
    EACH(j, NARROW) out += MAX(hidden[j], 0) * w->last[j];
    return out;
}

// The log-odds of a position, from the cached sum of a similar one.
static float log_odds(const Weights *w, const Cache *near, const Input *input) {
    float sum[WIDE], hidden[NARROW];
    memcpy(sum, near->sum, sizeof sum);
    EACH(s, SLOTS) if (input->rows[s] != near->input.rows[s]) {
        add(sum, w->rows[input->rows[s]], 1);
        add(sum, w->rows[near->input.rows[s]], -1);
    }
    EACH(d, DENSE) if (input->dense[d] != near->input.dense[d])
        add(sum, w->rows[ROWS + d], input->dense[d] - near->input.dense[d]);
    return finish(w, sum, hidden);
}

static void remember(Net *net, const Input *input, float target) {
    net->memory[net->remembered++ % MEMORY] = (Example){*input, target};
}

// One step of Adam on the cross-entropy of examples drawn from many matches.
static void learn(Net *net, float rate) {
    Weights *w = &net->now, *g = &net->gradient;
    const Example *batch[BATCH + 1];
    EACH(b, BATCH + 1) batch[b] = &net->memory[below(MIN(net->remembered, MEMORY))];
    EACH(b, BATCH) {
        EACH(line, (int)sizeof(Example) / 64 + 1) __builtin_prefetch((char *)batch[b + 1] + 64 * line);
        const Input *input = &batch[b]->input;
        Cache cache;
        float hidden[NARROW], back[NARROW], first[WIDE];
        fill(w, &cache, input);
        float miss = sigmoid(finish(w, cache.sum, hidden)) - batch[b]->target;
        net->error += 1e-5 * (miss * miss - net->error);
        g->last_bias += miss;
        EACH(j, NARROW) {
            g->last[j] += miss * MAX(hidden[j], 0);
            g->middle_bias[j] += back[j] = hidden[j] > 0 ? miss * w->last[j] : 0;
        }
        int active[WIDE], count = 0;
        EACH(i, WIDE) first[i] = 0, active[count] = i, count += cache.sum[i] > 0;
        EACH(k, count) {
            int i = active[k];
            float total = 0;
            EACH(j, NARROW) g->middle[i][j] += cache.sum[i] * back[j], total += w->middle[i][j] * back[j];
            first[i] = total;
        }
        add(g->bias, first, 1);
        EACH(s, SLOTS) add(g->rows[input->rows[s]], first, 1);
        EACH(d, DENSE) if (input->dense[d]) add(g->rows[ROWS + d], first, input->dense[d]);
    }
    rate *= MIN(1, ++net->lessons / 500.0f);
    float *restrict weight = (float *)w, *restrict slope = (float *)g;
    float *restrict mean = (float *)&net->mean, *restrict square = (float *)&net->square;
    EACH(i, (int)(sizeof(Weights) / sizeof(float))) {
        mean[i] += 0.1f * (slope[i] - mean[i]);
        square[i] += 0.002f * (slope[i] * slope[i] - square[i]);
        weight[i] -= rate * (mean[i] / sqrtf(square[i] + 1e-5f) + 0.01f * weight[i]);
        slope[i] = 0;
    }
}

// Play and learn, as the command line says. Then write four sizes, and the weights in the order
// of their declaration. A match returns the square of what the net could not explain in it.
static int train(Net *net, void (*prepare)(void), float (*play_match)(void), int count, char **arguments) {
    if (count != 3) return fprintf(stderr, "Usage: %s SEED MATCHES > weights\n", arguments[0]), 2;
    seed = atol(arguments[1]);
    long matches = atol(arguments[2]), every = MAX(1, matches / 20);
    double unexplained = 0;
    prepare();
    start(net);
    for (long match = 1; match <= matches; match++) {
        unexplained += play_match();
        float rate = 0.0015f * MIN(1, 1.4f * (1 - (float)match / matches)) + 0.00001f;
        while (net->lessons * BATCH < 1.5 * net->remembered) learn(net, rate);
        if (match % every) continue;
        fprintf(stderr, "%ld matches, %ld positions: error %.4f, unexplained variance %.4f\n", match,
                net->remembered, sqrt(net->error), unexplained / every);
        unexplained = 0;
    }
    int32_t sizes[] = {ROWS, DENSE, WIDE, NARROW};
    fwrite(sizes, sizeof sizes, 1, stdout);
    fwrite(&net->now, (char *)(&net->now.last_bias + 1) - (char *)&net->now, 1, stdout);
    return 0;
}

// Learns Nine Nations by self-play: nine_nations SEED MATCHES > weights
//
// One net gives the chance that the round's leader wins. It takes each hand as chances of holding
// each card, so it serves both a seat, which sees one hand, and the analyst, who sees both.
// The features are those of engine/games/nine_nations/house/master/bot.py.

enum { COUNTRIES = 9, KINDS = 6, UNITS = 15, STAGES = 10 };
enum {
    BY_STAGE = 1,  // row 0 stands for what a claimed country lacks
    BY_PILE = BY_STAGE + STAGES * 128,
    BY_COUNTRY = BY_PILE + 5 * 128,
    BY_BORDER = BY_COUNTRY + COUNTRIES * 17,
    SCORE_BY_STAGE = BY_BORDER + 512,
    SCORE_BY_PILE = SCORE_BY_STAGE + STAGES * 16,
    SUPPLY = SCORE_BY_PILE + 10 * 16,
};
#define ROWS (SUPPLY + 32)
#define SLOTS (4 * COUNTRIES + 4)
#define DENSE (4 * KINDS)
#define WIDE 96
#define NARROW 32
#define MEMORY (1 << 20)
#include "net.h"

// Side 0 leads this round. A stage below CONFLICT is side 0's, and the next number is side 1's.
enum { SET_UP = 0, PLACE = 2, PLAY = 4, CLAIM = 6, CONFLICT = 8, DEAL = 9 };
enum { AIRLIFT, MARCH, REINFORCE, REPEL, STRIKE, SUBVERT };
enum { BOTH = 2 };  // in place of the side whose view it is

static const int BORDERS[][2] = {{0, 1}, {0, 3}, {1, 2}, {1, 3}, {1, 4}, {2, 4}, {2, 5}, {3, 4},
                                 {3, 6}, {3, 7}, {4, 5}, {4, 7}, {4, 8}, {5, 8}, {6, 7}, {7, 8}};
static const int PILE_SIZES[] = {0, 0, 1, 2, 3, 3, 4, 4, 4, 4};
static const float LAMBDA = 0.85f;

typedef struct {
    int8_t units[2][COUNTRIES], hand[2][KINDS], deck[KINDS], discards[KINDS], claims[2];
    int8_t stage, owed;  // owed: a bit for each side that has played and not yet drawn
    int16_t swapped;     // whether side 0 is seat 1
    int16_t open, pile;  // a bit for each country
} State;

static Net net;
static int neighbours[COUNTRIES];
static float ends[UNITS + 1][UNITS + 1][2 * UNITS + 1];  // by UNITS + side 0's survivors - side 1's

static int total(const int8_t *counts, int n) {
    int sum = 0;
    EACH(i, n) sum += counts[i];
    return sum;
}
static int supply(const State *s, int side) { return UNITS - total(s->units[side], COUNTRIES); }
static int over(const State *s) { return s->claims[0] == 4 || s->claims[1] == 4; }

// Battle odds by sampling each round of dice, which is close enough to learn from.
static void count_battles(void) {
    EACH(a, UNITS + 1) EACH(b, UNITS + 1) {
        if (!a || !b) { ends[a][b][UNITS + a - b] = 1; continue; }
        int throws = a + b < 12 ? 100000 : 3000, lost[UNITS + 1][UNITS + 1] = {0};
        for (int done = 0; done < throws;) {
            int faces[2][6] = {0}, x = 5, y = 5, lost_a = 0, lost_b = 0;
            EACH(i, a) faces[0][below(6)]++;
            EACH(i, b) faces[1][below(6)]++;
            EACH(i, MIN(a, b)) {
                while (!faces[0][x]) x--;
                while (!faces[1][y]) y--;
                faces[0][x]--, faces[1][y]--, lost_a += x < y, lost_b += y < x;
            }
            if (lost_a + lost_b) lost[lost_a][lost_b]++, done++;
        }
        EACH(i, a + 1) EACH(j, b + 1) if (lost[i][j]) EACH(e, 2 * UNITS + 1)
            ends[a][b][e] += ends[a - i][b - j][e] * lost[i][j] / throws;
    }
}

static void describe_map(const State *s, Input *input) {
    int8_t beside[2][COUNTRIES] = {0};
    EACH(side, 2) EACH(b, 16) {
        int x = BORDERS[b][0], y = BORDERS[b][1];
        beside[side][x] = MAX(beside[side][x], s->units[side][y]);
        beside[side][y] = MAX(beside[side][y], s->units[side][x]);
    }
    int size = __builtin_popcount(s->pile), score = s->claims[0] * 4 + s->claims[1];
    uint16_t *row = input->rows;
    EACH(c, COUNTRIES) {
        int a = s->units[0][c], b = s->units[1][c], due = s->pile >> c & 1, open = s->open >> c & 1;
        int fine = due * 64 + MIN(a, 7) * 8 + MIN(b, 7), coarse = MIN(a, 3) * 4 + MIN(b, 3);
        int near = MIN(beside[0][c], 3) * 4 + MIN(beside[1][c], 3);
        *row++ = open * (BY_STAGE + s->stage * 128 + fine);
        *row++ = open * (BY_PILE + PILE_SIZES[size] * 128 + fine);
        *row++ = BY_COUNTRY + c * 17 + (open ? coarse : 16);
        *row++ = open * (BY_BORDER + due * 256 + coarse * 16 + near);
    }
    *row++ = SCORE_BY_STAGE + s->stage * 16 + score;
    *row++ = SCORE_BY_PILE + size * 16 + score;
    EACH(side, 2) *row++ = SUPPLY + side * 16 + supply(s, side);
}

// For each hand, the chance of holding each card and how many to expect, once it is full again.
static void describe_hands(const State *s, int viewer, Input *input) {
    int8_t unseen[KINDS];
    EACH(k, KINDS) unseen[k] = s->deck[k] + (viewer == BOTH ? 0 : s->hand[!viewer][k]);
    int size = total(unseen, KINDS);
    EACH(side, 2) {
        int seen = viewer != !side, unknown = 3 - seen * total(s->hand[side], KINDS);
        EACH(k, KINDS) {
            int sure = seen * s->hand[side][k];
            float lacks = !sure;
            EACH(i, unknown) lacks *= MAX(0, 1 - unseen[k] / (float)MAX(1, size - i));
            input->dense[side * 12 + k] = 1 - lacks;
            input->dense[side * 12 + 6 + k] = sure + unknown * unseen[k] / (float)size;
        }
    }
}

static Input describe(const State *s, int viewer) {
    Input input;
    describe_map(s, &input);
    describe_hands(s, viewer, &input);
    return input;
}

// Seat 0's chance with both hands seen. `near` is filled if this is the first of its family.
static float value(const State *s, Cache *near, int first) {
    if (over(s)) return (s->claims[0] == 4) != s->swapped;
    Input input = describe(s, BOTH);
    if (first) fill(&net.now, near, &input);
    float leader = sigmoid(log_odds(&net.now, near, &input));
    return s->swapped ? 1 - leader : leader;
}
static float value_alone(const State *s) {
    Cache cache;
    return value(s, &cache, 1);
}

static void start_turn(State *s, int side) { s->stage = (supply(s, side) ? PLACE : PLAY) + side; }

static void next_round(State *s) {
    State was = *s;
    EACH(side, 2) {
        memcpy(s->units[side], was.units[!side], COUNTRIES);
        memcpy(s->hand[side], was.hand[!side], KINDS);
        s->claims[side] = was.claims[!side];
    }
    s->swapped ^= 1;
    start_turn(s, 0);
}

// The conflict in a country ends with so many more units of side 0 than of side 1.
static State settled(State s, int c, int lead) {
    int side = lead < 0, claimed = abs(lead) >= (s.units[0][c] && s.units[1][c] ? 2 : 3);
    s.units[side][c] = claimed ? 0 : abs(lead), s.units[!side][c] = 0;
    s.pile &= ~(1 << c), s.open &= ~(claimed << c), s.claims[side] += claimed;
    if (!s.pile) s.pile = s.open;
    if (claimed) s.stage = CLAIM + side;
    else next_round(&s);
    return s;
}

static State drawn(State s, int side, int card) {
    s.hand[side][card]++, s.deck[card]--, s.owed &= ~(1 << side);
    if (!total(s.deck, KINDS)) memcpy(s.deck, s.discards, KINDS), memset(s.discards, 0, KINDS);
    if (s.stage == DEAL && total(s.hand[1], KINDS) == 3) start_turn(&s, 0);
    return s;
}

static int placements(const State *s, State *out) {
    int side = s->stage & 1, n = 0, setting_up = s->stage < PLACE;
    EACH(c, COUNTRIES) if (s->open >> c & 1 && !(setting_up && s->units[0][c] + s->units[1][c])) {
        State *t = &out[n++];
        *t = *s, t->units[side][c]++;
        if (setting_up) t->stage = supply(t, 1) == UNITS - 4 ? DEAL : SET_UP + !side;
        else if (s->stage >= CLAIM) next_round(t);
        else t->stage = PLAY + side;
    }
    return n;
}

// Add to `out` a card's play: changes to the mover's units and the enemy's in c, and in `to`.
static State *played(const State *s, State *out, int card, int c, int mine, int enemy, int to) {
    int side = s->stage & 1;
    *out = *s;
    out->units[side][c] += mine, out->units[!side][c] += enemy;
    if (to >= 0) out->units[side][to] -= mine, out->units[!side][to] -= enemy;
    out->hand[side][card]--, out->discards[card]++, out->owed = 1 << side;
    if (side) out->stage = CONFLICT;
    else start_turn(out, 1);
    return out + 1;
}

static int plays(const State *s, State *out) {
    int side = s->stage & 1, reach = 0, spare = supply(s, side);
    const int8_t *mine = s->units[side], *enemy = s->units[!side];
    State *end = out;
    EACH(c, COUNTRIES) if (mine[c]) reach |= 1 << c | neighbours[c];
    EACH(card, KINDS) if (s->hand[side][card]) EACH(c, COUNTRIES) {
        int target = reach >> c & 1 ? enemy[c] : 0;
        int routes = s->open & (card == AIRLIFT ? ~(1 << c) : neighbours[c]);
        if (card == REINFORCE && mine[c] && spare) end = played(s, end, card, c, 1, 0, -1);
        if (card == STRIKE && target) end = played(s, end, card, c, 0, -1, -1);
        if (card == SUBVERT && target == 1 && spare) end = played(s, end, card, c, 1, -1, -1);
        if (card == REPEL && target) EACH(to, COUNTRIES) if (routes >> to & 1)
            end = played(s, end, card, c, 0, -MIN(2, target), to);
        if (card <= MARCH) EACH(n, card == MARCH ? mine[c] : MIN(2, mine[c]))
            EACH(to, COUNTRIES) if (routes >> to & 1) end = played(s, end, card, c, -n - 1, 0, to);
    }
    if (end == out) EACH(card, KINDS) if (s->hand[side][card]) end = played(s, end, card, 0, 0, 0, -1);
    return end - out;
}

// The best of some states by one side's view, with the log-odds of each for that side.
static int best_of(const State *options, int n, int side, int swapped, float *odds) {
    Cache near;
    Input input;
    int best = 0, viewer = side ^ swapped ^ options->swapped;
    EACH(i, n) {
        describe_map(&options[i], &input);
        if (!i || memcmp(options[i].hand, options[i - 1].hand, sizeof options->hand)) {
            describe_hands(&options[i], viewer, &input);
            fill(&net.now, &near, &input);
        }
        odds[i] = log_odds(&net.now, &near, &input) * (viewer ? -1 : 1);
        if (odds[i] > odds[best]) best = i;
    }
    return best;
}

// Each of these takes one step, and returns the value to expect after it from good play.

static float decide(State *s, float whim) {
    static State options[400], replies[400], placed, planned;
    float odds[400], reply_odds[400];
    int side = s->stage & 1, playing = s->stage / 2 == PLAY / 2;
    int n = playing ? plays(s, options) : placements(s, options);
    State best = playing && !memcmp(s, &placed, sizeof placed)
               ? planned : options[best_of(options, n, side, s->swapped, odds)];
    if (s->stage / 2 == PLACE / 2) {  // try the two best places with every card
        float most = -1e9f;
        EACH(attempt, 2) {
            int place = 0;
            EACH(i, n) if (odds[i] > odds[place]) place = i;
            odds[place] = -1e9f;
            int reply = best_of(replies, plays(&options[place], replies), side, s->swapped, reply_odds);
            if (reply_odds[reply] > most)
                most = reply_odds[reply], best = placed = options[place], planned = replies[reply];
        }
    }
    *s = uniform() < whim ? options[below(n)] : best;
    return value_alone(&best);
}

static float draw(State *s) {
    int side = s->stage == DEAL ? total(s->hand[0], KINDS) == 3 : s->owed >> 1;
    int size = total(s->deck, KINDS), lot = below(size), card = 0, tried = 0;
    float expected = 0;
    Cache near;
    EACH(k, KINDS) if (s->deck[k]) {
        State t = drawn(*s, side, k);
        expected += value(&t, &near, !tried++) * s->deck[k] / size;
    }
    while ((lot -= s->deck[card]) >= 0) card++;
    *s = drawn(*s, side, card);
    return expected;
}

static float fight(State *s) {
    float expected = 0, lot = uniform();
    State before = *s;
    EACH(c, COUNTRIES) if (before.pile >> c & 1) EACH(e, 2 * UNITS + 1) {
        float chance = ends[before.units[0][c]][before.units[1][c]][e] / __builtin_popcount(before.pile);
        if (!chance) continue;
        State t = settled(before, c, e - UNITS);
        expected += chance * value_alone(&t);
        if (lot >= 0) *s = t;
        lot -= chance;
    }
    return expected;
}

// Play one match and remember its positions. Returns the square of what luck and whims leave over.
static float play_match(void) {
    enum { LONGEST = 600 };
    static State states[LONGEST];
    static float expected[LONGEST], got[LONGEST];
    State s = {.deck = {4, 4, 4, 4, 4, 4}, .open = 511, .pile = 511};
    // Some seats play at random much of the time, so that the net knows weak bots' positions too.
    float whims[2], luck = 0;
    EACH(seat, 2) whims[seat] = below(8) ? 0.03f : uniform();
    int n = 0;
    for (; !over(&s) && n < LONGEST; n++) {
        states[n] = s;
        expected[n] = s.owed || s.stage == DEAL ? draw(&s)
                    : s.stage == CONFLICT       ? fight(&s)
                                                : decide(&s, whims[(s.stage & 1) ^ s.swapped]);
        got[n] = value_alone(&s);
        luck += got[n] - expected[n];
    }
    // TD(lambda), with each step's luck and each whim's cost taken out of the target.
    float score = got[n - 1], target = score;
    while (n--) {
        target = expected[n] + LAMBDA * (target - got[n]);
        // A seat looks ahead only to the state after its own action.
        const State *t = &states[n];
        Input input = describe(t, t->owed ? t->owed >> 1 : below(3) ? BOTH : below(2));
        remember(&net, &input, t->swapped ? 1 - target : target);
    }
    return (score - luck - 0.5f) * (score - luck - 0.5f);
}

int main(int count, char **arguments) {
    EACH(b, 16) EACH(end, 2) neighbours[BORDERS[b][end]] |= 1 << BORDERS[b][!end];
    return train(&net, count_battles, play_match, count, arguments);
}

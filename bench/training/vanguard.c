// Learns Vanguard by self-play: vanguard SEED MATCHES > weights
//
// One net gives the mover's chance, with the enemy's hidden ranks shown or not, in two cases: its
// turn has just ended, or its next roll will not bust. The exact odds of a bust join the two.
// The features are those of engine/games/vanguard/house/master/judge/net.py.

enum { LANES = 11, RANKS = 7, ARRIVED = 14, DEAD = 15 };
enum {
    PIECE = 1,  // row 0 stands for no duel ahead, and for no marker
    DUEL = PIECE + 2 * 6 * RANKS * 16,
    MARKER = DUEL + 2 * 3 * 5 * RANKS * 8,
    MARCHING = MARKER + 6 * 6 * 5 * 4,
    HOME = MARCHING + 144,
    ALIVE = HOME + 16 * 25,
    ROLL = ALIVE + 2 * 25,
};
#define ROWS (ROLL + 4 * 17)
#define SLOTS (4 * LANES + 4)
#define DENSE 3
#define WIDE 64
#define NARROW 32
#define MEMORY (1 << 18)
#include "net.h"

enum { GENERAL, CAPTAIN, SERGEANT, SOLDIER, TRAITOR, TURNED, UNKNOWN };
static const int POINTS[] = {4, 3, 2, 1, -1, 1, 2};
static const int LENGTHS[] = {3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3};
static const float LAMBDA = 0.95f;

typedef struct { int8_t owner, rank, at, shown; } Piece;  // `at` may be ARRIVED or DEAD
typedef struct { Piece piece[2]; } Lane;
typedef struct { Lane lanes[LANES]; } Board;
typedef struct { int8_t gain[LANES], count; } Markers;

// What a lane adds to the totals of the board. Of each pair, the mover's comes first.
enum { LANES_LEFT = 0, GENERALS = 2, ROADS = 4, LEAD_HOME = 6, LEAD_ALIVE = 7, TOTALS = 8 };
typedef struct { uint16_t rows[4]; float totals[TOTALS]; } Part;

// A value as the mover sees it, and with every rank shown.
typedef struct { float seen, real; } Value;
typedef struct { Markers markers; float safe; int rolls; Value value, stop; } Choice;

typedef struct {
    Board board;
    int mover, room[LANES], open;
    Part parts[2][LANES];  // with the ranks shown, and as the mover sees them
    Cache near[2];
    Value bust;
} Turn;

static Net net;
static struct { int ways, splits[3][2], lanes; } rolls[126];
static int throws[1296];
static float safe_chance[1 << LANES];

static void count_rolls(void) {
    int n = 0, thrown = 0;
    EACH(a, 6) EACH(b, a + 1) EACH(c, b + 1) EACH(d, c + 1) {
        int splits[3][2] = {{a + b, c + d}, {a + c, b + d}, {a + d, b + c}}, same[6] = {0};
        memcpy(rolls[n].splits, splits, sizeof splits);
        EACH(i, 3) EACH(j, 2) rolls[n].lanes |= 1 << splits[i][j];
        rolls[n].ways = 24 / (++same[a]) / (++same[b]);
        rolls[n].ways /= ++same[c];
        rolls[n].ways /= ++same[d];
        EACH(i, rolls[n].ways) throws[thrown++] = n;
        n++;
    }
    EACH(lanes, 1 << LANES) {
        int ways = 0;
        EACH(r, 126) ways += rolls[r].lanes & lanes ? rolls[r].ways : 0;
        safe_chance[lanes] = ways / 1296.0f;
    }
}

static int room(Lane lane, int c, int seat) {
    int rear = LENGTHS[c];
    EACH(i, 2) if (lane.piece[i].owner == seat) rear = MIN(rear, lane.piece[i].at);
    return LENGTHS[c] - rear;
}

// The spaces between two enemies that may yet meet; negative if they cannot.
static int gap(Lane lane, int c) {
    Piece a = lane.piece[0], b = lane.piece[1];
    return a.owner == b.owner || MAX(a.at, b.at) >= ARRIVED ? -1 : LENGTHS[c] + 1 - a.at - b.at;
}

static void forward(Piece *p, int c, int spaces) {
    if (p->at < ARRIVED) p->at = p->at + spaces >= LENGTHS[c] ? ARRIVED : p->at + spaces;
}

// The lane with the seat's pieces moved up. One that lands on an enemy has not fought yet.
static Lane moved(Lane lane, int c, int seat, int gain) {
    if (gap(lane, c) == gain) lane.piece[seat].at += gain;
    else EACH(i, 2) if (lane.piece[i].owner == seat) forward(&lane.piece[i], c, gain);
    return lane;
}

static Lane fought(Lane lane, int c) {
    if (gap(lane, c)) return lane;
    int lead = POINTS[lane.piece[0].rank] - POINTS[lane.piece[1].rank];
    Piece *winner = &lane.piece[lead < 0], *loser = &lane.piece[lead >= 0];
    winner->shown = loser->shown = 1, loser->at = DEAD;
    if (lead && loser->rank == TRAITOR) {
        *loser = (Piece){winner->owner, TURNED, 0, 1};
        forward(loser, c, winner->at);
    }
    if (lead) forward(winner, c, abs(lead));
    else winner->at = DEAD;
    return lane;
}

static float score(const Board *board, int seat) {
    int lead = 0;  // the general, points, officers and pieces, as digits of one number
    EACH(c, LANES) EACH(i, 2) {
        Piece p = board->lanes[c].piece[i];
        int worth = (p.rank == GENERAL) << 18 | (p.rank < SOLDIER) * POINTS[p.rank] << 6 | 1;
        if (p.at == ARRIVED) lead += (p.owner == seat ? 1 : -1) * (worth + POINTS[p.rank] * 4096);
    }
    return lead ? lead > 0 : 0.5f;
}

static Part describe_lane(Lane lane, int c, int mover, int blind, int gain) {
    Part part = {0};
    int size = (LENGTHS[c] - 3) / 2, ranks[2] = {0}, left = 0;
    EACH(i, 2) {
        Piece p = lane.piece[i];
        int side = p.owner != mover, sign = side ? -1 : 1;
        int rank = blind && side && !p.shown ? UNKNOWN : p.rank;
        if (rank != TURNED) ranks[side] = rank;
        else if (lane.piece[!i].at == ARRIVED) ranks[side] = TURNED;
        part.rows[i] = PIECE + ((side * 6 + size * (p.at < ARRIVED)) * RANKS + rank) * 16 + p.at;
        part.totals[LEAD_HOME] += sign * POINTS[rank] * (p.at == ARRIVED);
        part.totals[LEAD_ALIVE] += sign * POINTS[rank] * (p.at != DEAD);
        if (rank == GENERAL) part.totals[GENERALS + side] = MAX(1, p.at - 12);
    }
    int ahead = gap(lane, c);
    EACH(side, 2) {
        int spaces = room(lane, c, mover ^ side);
        float road = (spaces + 0.6f) / (size + 1);
        part.totals[LANES_LEFT + side] = spaces > 0;
        part.totals[ROADS + side] = spaces ? road * road : 0;
        if (!side) left = spaces;
    }
    if (ahead >= 0)
        part.rows[2] = DUEL + ((((gain > 0) * 3 + size / 2) * 5 + ranks[0]) * RANKS + ranks[1]) * 8 + MIN(ahead, 7);
    if (gain) {
        int rank = lane.piece[0].rank == TURNED || lane.piece[1].rank == TURNED ? TURNED : ranks[0];
        part.rows[3] = MARKER + ((size * 6 + rank) * 5 + MIN(gain, 5) - 1) * 4 + MIN(left, 3);
    }
    return part;
}

static int clipped(float lead) { return MAX(-12, MIN(12, (int)lead)) + 12; }

// Returns whether both seats still have someone marching.
static int join(const Part *parts, int blind, int roll, Input *input) {
    float totals[TOTALS] = {0};
    EACH(c, LANES) {
        memcpy(input->rows + 4 * c, parts[c].rows, sizeof parts->rows);
        EACH(i, TOTALS) totals[i] += parts[c].totals[i];
    }
    uint16_t *row = input->rows + 4 * LANES;
    *row++ = MARCHING + totals[LANES_LEFT] * 12 + totals[LANES_LEFT + 1];
    *row++ = HOME + (totals[GENERALS] * 4 + totals[GENERALS + 1]) * 25 + clipped(totals[LEAD_HOME]);
    *row++ = ALIVE + blind * 25 + clipped(totals[LEAD_ALIVE]);
    *row++ = ROLL + roll;
    EACH(side, 2) input->dense[side] = sqrtf(totals[ROADS + side]) / 4;
    input->dense[2] = 2 * (totals[ROADS] - totals[ROADS + 1]) / (totals[ROADS] + totals[ROADS + 1] + 0.1f);
    return totals[LANES_LEFT] && totals[LANES_LEFT + 1];
}

// The marked lanes that have room for more.
static int unfinished(const Turn *turn, const Markers *m) {
    int lanes = 0;
    EACH(c, LANES) lanes |= (m->gain[c] && m->gain[c] < turn->room[c]) << c;
    return lanes;
}

static int usable(const Turn *turn, const Markers *m) {
    int lanes = unfinished(turn, m);
    if (m->count < 3) EACH(c, LANES) if (!m->gain[c]) lanes |= turn->open & 1 << c;
    return lanes;
}

static Board stopped(Board board, int mover, const Markers *m) {
    EACH(c, LANES) if (m->gain[c]) board.lanes[c] = fought(moved(board.lanes[c], c, mover, m->gain[c]), c);
    return board;
}

static int describe(const Turn *turn, const Markers *m, int blind, int rolling, Input *input) {
    Part parts[LANES];
    memcpy(parts, turn->parts[blind], sizeof parts);
    EACH(c, LANES) if (m->gain[c]) {
        Lane lane = moved(turn->board.lanes[c], c, turn->mover, m->gain[c]);
        parts[c] = describe_lane(blind || rolling ? lane : fought(lane, c), c, turn->mover, blind, rolling * m->gain[c]);
    }
    int roll = m->count * 17 + (int)(16 * safe_chance[unfinished(turn, m)] + 0.01f);
    return join(parts, blind, rolling * roll, input);
}

static float chance(const Turn *turn, const Markers *m, int blind, int rolling) {
    Input input;
    if (describe(turn, m, blind, rolling, &input) || blind || rolling)
        return sigmoid(log_odds(&net.now, &turn->near[blind], &input));
    Board end = stopped(turn->board, turn->mover, m);
    return score(&end, turn->mover);
}

static void begin(Turn *turn) {
    turn->open = 0;
    EACH(c, LANES) {
        turn->room[c] = room(turn->board.lanes[c], c, turn->mover);
        turn->open |= (turn->room[c] > 0) << c;
    }
    float bust[2], hidden[NARROW];
    EACH(blind, 2) {
        Input input;
        EACH(c, LANES) turn->parts[blind][c] = describe_lane(turn->board.lanes[c], c, turn->mover, blind, 0);
        join(turn->parts[blind], blind, 0, &input);
        fill(&net.now, &turn->near[blind], &input);
        bust[blind] = sigmoid(finish(&net.now, turn->near[blind].sum, hidden));
    }
    turn->bust = (Value){bust[1], bust[0]};
}

// Whether the mover would roll on from some markers, and what they seem to be worth.
static Choice weigh(const Turn *turn, Markers m) {
    Choice choice = {m, safe_chance[usable(turn, &m)], .value.real = -1};
    float on = choice.safe ? chance(turn, &m, 1, 1) : 0;
    float roll = turn->bust.seen + choice.safe * (on - turn->bust.seen);
    choice.stop.seen = choice.safe > 0.97f ? 0 : chance(turn, &m, 1, 0);
    choice.rolls = roll > choice.stop.seen;
    choice.value.seen = MAX(roll, choice.stop.seen);
    return choice;
}

static Value reveal(const Turn *turn, Choice *choice) {
    if (choice->value.real < 0) {
        float after = chance(turn, &choice->markers, 0, choice->rolls), bust = turn->bust.real;
        choice->value.real = choice->rolls ? bust + choice->safe * (after - bust) : after;
    }
    return choice->value;
}

static int order(const Turn *turn, Markers *m, int c) {
    if (m->gain[c] == turn->room[c] || (!m->gain[c] && m->count == 3)) return 0;
    m->count += !m->gain[c]++;
    return 1;
}

typedef struct { Choice choices[LANES][LANES + 1]; char made[LANES][LANES + 1]; } Menu;

static Choice *look_up(const Turn *turn, Menu *menu, Markers m, int a, int b) {
    if (!menu->made[a][b]) menu->made[a][b] = 1, menu->choices[a][b] = weigh(turn, m);
    return &menu->choices[a][b];
}

// The advance that looks best after a roll, or any of them on a whim. NULL is a bust.
static Choice *advance(const Turn *turn, const Markers *m, Menu *menu, int r, int whim) {
    Choice *options[6], *best = NULL;
    int n = 0;
    EACH(i, 3) {
        int a = rolls[r].splits[i][0], b = rolls[r].splits[i][1];
        Markers both = *m, other = *m;
        int took_a = order(turn, &both, a);
        if (took_a && order(turn, &both, b)) {
            options[n++] = look_up(turn, menu, both, MIN(a, b), MAX(a, b));
            continue;
        }
        if (took_a) options[n++] = look_up(turn, menu, both, a, LANES);
        if (order(turn, &other, b)) options[n++] = look_up(turn, menu, other, b, LANES);
    }
    EACH(i, n) if (!best || options[i]->value.seen > best->value.seen) best = options[i];
    return whim && n ? options[below(n)] : best;
}

// The value after a roll that does not bust: exact if few lanes can move, else from a few rolls.
static Value after_safe_roll(const Turn *turn, const Markers *m, Menu *menu) {
    int lanes = usable(turn, m), exact = __builtin_popcount(lanes) <= 4;
    float seen = 0, real = 0, count = 0;
    memset(menu->made, 0, sizeof menu->made);
    for (int i = 0; exact ? i < 126 : count < 3; i++) {
        int r = exact ? i : throws[below(1296)], ways = exact ? rolls[r].ways : 1;
        if (!(rolls[r].lanes & lanes)) continue;
        Value value = reveal(turn, advance(turn, m, menu, r, 0));
        seen += ways * value.seen, real += ways * value.real, count += ways;
    }
    return count ? (Value){seen / count, real / count} : turn->bust;
}

static void shuffle_hidden(Board *board, int seat) {
    Piece *hidden[LANES];
    int n = 0;
    EACH(c, LANES) if (!board->lanes[c].piece[seat].shown) {
        hidden[n] = &board->lanes[c].piece[seat];
        int other = below(n + 1), rank = hidden[n]->rank;
        hidden[n++]->rank = hidden[other]->rank, hidden[other]->rank = rank;
    }
}

// The mover's chance once its turn has ended. `input` receives the features.
static float value_of(const Board *board, int mover, Input *input) {
    Part parts[LANES];
    Cache cache;
    float hidden[NARROW];
    EACH(c, LANES) parts[c] = describe_lane(board->lanes[c], c, mover, 0, 0);
    if (!join(parts, 0, 0, input)) return score(board, mover);
    fill(&net.now, &cache, input);
    return sigmoid(finish(&net.now, cache.sum, hidden));
}

// Teach what a stop looks like to the mover, from the real values of boards that look the same.
static void teach_stop(const Turn *turn, const Markers *m) {
    Input input;
    Board board = turn->board;
    float sum = 0;
    EACH(world, 4) {
        shuffle_hidden(&board, !turn->mover);
        Board after = stopped(board, turn->mover, m);
        sum += value_of(&after, turn->mover, &input);
    }
    describe(turn, m, 1, 0, &input);
    remember(&net, &input, sum / 4);
}

// A position before a roll. `surprise` is seat 0's value by looking one roll ahead, less the net's.
typedef struct { Input input; float target, surprise; int sign, teach; } Moment;

// Play one match and remember its positions. Returns the sum of its surprises, squared.
static float play_match(void) {
    static const int ARMY[] = {0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4};
    static Moment moments[300 * 40];
    static Menu menu;
    Turn turn = {.mover = below(2)};
    float whims[2];
    EACH(seat, 2) {
        EACH(c, LANES) turn.board.lanes[c].piece[seat] = (Piece){seat, ARMY[c]};
        shuffle_hidden(&turn.board, seat);
        whims[seat] = below(8) ? 0.03f : 0.6f * uniform();
    }
    int n = 0, busts = 0;
    for (int turns = 0;; turns++, turn.mover ^= 1) {
        Input start;
        float before = 1 - value_of(&turn.board, !turn.mover, &start);
        int sign = turn.mover ? -1 : 1, marching[2] = {0};
        EACH(seat, 2) EACH(c, LANES) marching[seat] |= room(turn.board.lanes[c], c, seat);
        if (!marching[0] || !marching[1]) break;
        if (turns == 300 || busts == 30) {  // so many busts are a stand-off, which would last
            moments[n++] = (Moment){.surprise = sign * (score(&turn.board, turn.mover) - before)};
            break;
        }
        begin(&turn);
        int fresh = below(MAX(1, busts - 2)) == 0;  // a stand-off teaches little
        Choice now = {.safe = safe_chance[turn.open], .rolls = 1};
        for (;;) {
            Markers m = now.markers;
            Value safe = after_safe_roll(&turn, &m, &menu);
            float bust = turn.bust.real, rolled = bust + now.safe * (safe.real - bust);
            Moment *moment = &moments[n++];
            if (!m.count) *moment = (Moment){start, 1 - rolled, sign * (rolled - before), -sign, fresh};
            else {
                int teach = fresh && now.safe && !below(2), whim = uniform() < whims[turn.mover];
                *moment = (Moment){.target = safe.real, .sign = sign * now.rolls, .teach = teach};
                moment->surprise = now.rolls * sign * (rolled - reveal(&turn, &now).real);
                describe(&turn, &m, 0, 1, &moment->input);
                Input input;
                if (fresh && now.safe && !below(3))
                    describe(&turn, &m, 1, 1, &input), remember(&net, &input, safe.seen);
                if (fresh && !below(now.safe > 0.97f ? 8 : 2)) teach_stop(&turn, &m);
                if (now.rolls == whim) {
                    turn.board = stopped(turn.board, turn.mover, &m), busts = 0;
                    break;
                }
            }
            Choice *next = advance(&turn, &m, &menu, throws[below(1296)], uniform() < whims[turn.mover]);
            if (!next) {
                busts++;
                break;
            }
            now = *next;
        }
    }
    // TD(lambda) over the surprises alone, so that the dice add little noise to a target.
    float later = 0, all = 0;
    while (n--) {
        const Moment *moment = &moments[n];
        float target = moment->target + moment->sign * LAMBDA * later;
        if (moment->teach) remember(&net, &moment->input, MAX(0, MIN(1, target)));
        later = moment->surprise + LAMBDA * later, all += moment->surprise;
    }
    return all * all;
}

int main(int count, char **arguments) {
    return train(&net, count_rolls, play_match, count, arguments);
}

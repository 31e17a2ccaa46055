/* A first bot for any game. It plays at random.
 *
 * Build: BUILD
 * Print with fprintf(stderr, ...). That is kept for you, beside the step at which you printed it.
 */
#include "turn.h"

/* Called at each of your decisions. Return one of the turn's actions. */
Json act(Json turn) {
    /* get(turn, "view") is all that your seat may know. To see it: fputs(turn, stderr). */
    Json actions = get(turn, "actions");
    return item(actions, rand() % length(actions));
}

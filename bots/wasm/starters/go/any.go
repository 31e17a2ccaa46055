// A first bot for any game. It plays at random.
//
// Build: BUILD
// Print with println or log. That is kept for you, beside the step at which you printed it.
package main

import "math/rand"

// View is all that your seat may know. Print one, and then make this a struct of its keys.
type View map[string]any

// act is called at each of your decisions. Return one of turn.Actions.
func act(turn Turn) string {
	return turn.Actions[rand.Intn(len(turn.Actions))]
}

// Reads each turn, calls your act() and writes its answer. You need not change this file.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// Turn is one decision. Each event is [actor, step], for a step since you were last asked.
type Turn struct {
	Game     string
	Seat     int
	Actions  []string
	Events   [][2]any
	TimeLeft float64 `json:"time_left"`
	View     View
}

func main() {
	for input := json.NewDecoder(os.Stdin); ; {
		var turn Turn
		if err := input.Decode(&turn); err == io.EOF {
			return
		} else if err != nil {
			panic(err)
		}
		fmt.Println(act(turn))
	}
}

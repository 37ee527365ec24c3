// Command lotus-client drives a worker with Lotus's own API packages, on both sides of the connection.
package main

import (
	"context"
	"log"
	"os"
)

const usage = `usage: lotus-client miner HOST:PORT DIR REQUEST...   serve as the miner, and send each request once
       lotus-client control DIR                      do what lotus-worker's commands do, and last of all stop it`

func main() {
	log.SetFlags(log.Ltime)
	switch arguments := os.Args[1:]; {
	case len(arguments) >= 3 && arguments[0] == "miner":
		runMiner(arguments[1], arguments[2], arguments[3:])
	case len(arguments) == 2 && arguments[0] == "control":
		runControl(context.Background(), arguments[1])
	default:
		log.Fatal(usage)
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(holds bool, what string) {
	if !holds {
		log.Panic("expected: ", what)
	}
}

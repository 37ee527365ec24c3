package chain

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// bridge is a cuzk4j daemon and its lotus-worker, each a process of its own.
type bridge struct {
	t          *testing.T
	dir        string
	apiInfo    string
	killWorker func()
}

func startBridge(t *testing.T, apiInfo string) *bridge {
	b := &bridge{t: t, dir: t.TempDir(), apiInfo: apiInfo}
	// The daemon puts its verifying keys where the chain reads them.
	b.start("serve", "--config", os.DevNull, "--listen", b.socket(), "--backend", "cpu",
		"--test-params", "--seed", "0", "--params", os.Getenv("FIL_PROOFS_PARAMETER_CACHE"))
	b.startWorker()
	return b
}

func (b *bridge) socket() string {
	return "unix://" + filepath.Join(b.dir, "cuzk.sock")
}

func (b *bridge) startWorker() {
	b.killWorker = b.start("lotus-worker", "--addr", b.socket(), "--state", filepath.Join(b.dir, "state"))
}

// start runs cuzk4j until the test ends or the returned function kills it. Any other end fails the test at once.
func (b *bridge) start(args ...string) (kill func()) {
	command := exec.Command(os.Getenv("CUZK4J"), args...)
	command.Env = append(os.Environ(), "MINER_API_INFO="+b.apiInfo)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(b.t, command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait()
		if command.ProcessState.Exited() {
			panic("cuzk4j " + args[0] + " ended with " + command.ProcessState.String())
		}
		close(ended)
	}()
	kill = func() {
		_ = command.Process.Kill()
		<-ended
	}
	b.t.Cleanup(kill)
	return kill
}

func (b *bridge) calls() []string {
	found, err := filepath.Glob(filepath.Join(b.dir, "state", "calls", "*.json"))
	require.NoError(b.t, err)
	return found
}

func (b *bridge) killAndRestart() {
	b.killWorker()
	require.Len(b.t, b.calls(), 1, "the kill must leave one call unfinished")
	b.t.Logf("killed the worker during %s", filepath.Base(b.calls()[0]))
	b.startWorker()
}

func (b *bridge) awaitNoCalls() {
	await(func() bool { return len(b.calls()) == 0 })
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	"github.com/filecoin-project/go-address"
	"github.com/filecoin-project/go-jsonrpc"
	"github.com/filecoin-project/go-jsonrpc/auth"
	"github.com/filecoin-project/go-state-types/abi"
	"github.com/filecoin-project/lotus/api"
	"github.com/filecoin-project/lotus/api/client"
	"github.com/filecoin-project/lotus/storage/sealer/storiface"
	"github.com/google/uuid"
)

// The worker is given operatorToken. The miner calls it back with callbackToken, which has only admin.
const (
	operatorToken = "operator.secret.token"
	callbackToken = "callback.secret.token"
	readerToken   = "reader.secret.token"
)

var rights = map[string][]auth.Permission{
	operatorToken: api.AllPermissions,
	callbackToken: {api.PermAdmin},
	readerToken:   {api.PermRead},
}

// A miner keeps its calls in dir, as NAME.call, so that it waits for them again after a kill, as lotus-miner does.
// A result is NAME.proof or NAME.error. The file worker holds the URL that was registered.
type miner struct {
	dir       string
	requests  []string
	connected chan api.Worker
	mutex     sync.Mutex
	results   map[storiface.CallID]result
}

type result struct {
	proof   []byte
	failure *storiface.CallError
}

func runMiner(listen, dir string, requests []string) {
	m := &miner{dir: dir, requests: requests, connected: make(chan api.Worker, 16), results: map[storiface.CallID]result{}}
	rpc := jsonrpc.NewServer()
	rpc.Register("Filecoin", api.PermissionedStorMinerAPI(m.methods()))
	routes := http.NewServeMux()
	routes.Handle("/rpc/v0", &auth.Handler{Verify: verify, Next: rpc.ServeHTTP})
	listener := must(net.Listen("tcp", listen))
	go func() { check(http.Serve(listener, routes)) }()
	save(filepath.Join(dir, "address"), []byte(listener.Addr().String()))

	m.sendTasks(<-m.connected)
	select {}
}

func verify(_ context.Context, token string) ([]auth.Permission, error) {
	if granted, known := rights[token]; known {
		return granted, nil
	}
	return nil, errors.New("no such token")
}

func (m *miner) methods() *api.StorageMinerStruct {
	session := uuid.New()
	var methods api.StorageMinerStruct
	common := &methods.CommonStruct.Internal
	common.AuthVerify = verify
	common.Session = func(context.Context) (uuid.UUID, error) { return session, nil }
	common.Version = func(context.Context) (api.APIVersion, error) {
		return api.APIVersion{APIVersion: api.MinerAPIVersion0}, nil
	}
	actor := must(address.NewIDAddress(1000))
	methods.Internal.ActorAddress = func(context.Context) (address.Address, error) { return actor, nil }
	methods.Internal.ActorSectorSize = func(_ context.Context, asked address.Address) (abi.SectorSize, error) {
		expect(asked == actor, "the miner's own address")
		return 2048, nil
	}
	methods.Internal.WorkerConnect = m.connect
	methods.Internal.ReturnSealCommit2 =
		func(_ context.Context, call storiface.CallID, proof storiface.Proof, failure *storiface.CallError) error {
			return m.keep(call, result{proof, failure})
		}
	methods.Internal.ReturnProveReplicaUpdate2 =
		func(_ context.Context, call storiface.CallID, proof storiface.ReplicaUpdateProof, failure *storiface.CallError) error {
			return m.keep(call, result{proof, failure})
		}
	return &methods
}

func dial(url, token string) api.Worker {
	worker, _, err := client.NewWorkerRPCV0(context.Background(), url, http.Header{"Authorization": {"Bearer " + token}})
	check(err)
	return worker
}

// connect asks what lotus-miner asks before it lets WorkerConnect return.
func (m *miner) connect(ctx context.Context, url string) error {
	worker := dial(url, callbackToken)
	expect(must(worker.Version(ctx)).EqMajorMinor(api.WorkerAPIVersion0), "the worker API's version")
	must(worker.Session(ctx))
	checkResources(must(worker.Info(ctx)))
	must(worker.TaskTypes(ctx))
	save(filepath.Join(m.dir, "worker"), []byte(url))
	log.Print("registered ", url)
	m.connected <- worker
	return nil
}

func (m *miner) keep(call storiface.CallID, outcome result) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, again := m.results[call]; again {
		return errors.New("result already reported")
	}
	m.results[call] = outcome
	m.collect()
	return nil
}

func (m *miner) sendTasks(worker api.Worker) {
	for _, request := range m.requests {
		if !exists(m.file(request, ".call")) {
			call := send(worker, request)
			m.mutex.Lock()
			save(m.file(request, ".call"), must(json.Marshal(call)))
			m.collect()
			m.mutex.Unlock()
			log.Print(request, " is call ", call)
		}
	}
}

// collect writes the results whose calls are known. A result may come before the answer to its call.
func (m *miner) collect() {
	for _, request := range m.requests {
		if !exists(m.file(request, ".call")) {
			continue
		}
		var call storiface.CallID
		check(json.Unmarshal(must(os.ReadFile(m.file(request, ".call"))), &call))
		outcome, returned := m.results[call]
		switch {
		case !returned || exists(m.file(request, ".proof")) || exists(m.file(request, ".error")):
		case outcome.failure != nil:
			save(m.file(request, ".error"), []byte(outcome.failure.Error()))
		default:
			save(m.file(request, ".proof"), outcome.proof)
		}
	}
}

func (m *miner) file(request, suffix string) string {
	return filepath.Join(m.dir, filepath.Base(request)+suffix)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func save(path string, content []byte) {
	check(os.WriteFile(path+".new", content, 0o644))
	check(os.Rename(path+".new", path))
}

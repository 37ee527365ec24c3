package cuzk4j.engine.fake;

import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.contract.BackendContract;

class FakeBackendTest extends BackendContract {
    @Override
    protected Backend open() {
        return new FakeBackend(new FakeCard(0));
    }
}

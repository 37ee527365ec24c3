package cuzk4j.groth16.prepare;

import cuzk4j.groth16.contract.ArithmeticContract;
import cuzk4j.math.Workers;
import java.util.concurrent.CompletableFuture;

class CpuArithmeticTest extends ArithmeticContract {
    /** No item runs on the caller's thread, as happens to most items of a large circuit. */
    @Override
    protected PointArithmetic open(int logDomain) {
        return new CpuArithmetic((count, body) -> CompletableFuture.runAsync(
                        () -> Workers.common().forEach(count, body))
                .join());
    }
}

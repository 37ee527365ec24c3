package cuzk4j.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import cuzk4j.engine.model.EngineConfig;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.Footprint;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.groth16.params.ParameterFile;
import cuzk4j.r1cs.Circuit;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class DemoSizeTest {
    private static final long GIB = 1L << 30;

    @ParameterizedTest
    @CsvSource({
        "80, 16, 16, porep-32g, ''",
        "24, 128, 128, porep-32g, ''",
        "24, 16, 16, porep-512m, of the host's memory",
        "24, 512, 16, porep-512m, of the host's memory",
        "4, 128, 128, porep-512m, The card needs"
    })
    void theLargestThatFitsIsChosen(long card, long budget, long available, String id, String reason) {
        StringWriter said = new StringWriter();
        assertThat(DemoSize.largest(
                        planner(card * GIB),
                        new EngineConfig(budget * GIB, 1),
                        available * GIB,
                        new PrintWriter(said, true)))
                .hasValueSatisfying(chosen -> assertThat(chosen).hasToString(id));
        assertThat(said.toString()).contains(reason);
    }

    /** A card that can only plan: two vectors come first, and the host gets the bases that do not fit beside them. */
    private static Backend planner(long bytes) {
        return (Backend) Proxy.newProxyInstance(
                Backend.class.getClassLoader(), new Class<?>[] {Backend.class}, (_, _, arguments) -> {
                    Circuit circuit = (Circuit) arguments[0];
                    long vectors = 64L << circuit.logDomain();
                    if (vectors > bytes) {
                        throw new InsufficientMemoryException("The card", vectors, bytes);
                    }
                    long bases = ParameterFile.bytes(circuit);
                    long resident = Math.min(bases, bytes - vectors);
                    return new Footprint(resident, bases - resident);
                });
    }
}

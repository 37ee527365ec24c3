package cuzk4j.filecoin.model;

import static java.util.stream.Collectors.toUnmodifiableMap;

import cuzk4j.r1cs.Circuit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of the twenty circuits, and so one pair of parameter files. */
public record CircuitId(ProofKind kind, SectorSize size) {
    private static final List<CircuitId> ALL = Arrays.stream(ProofKind.values())
            .flatMap(kind -> Arrays.stream(SectorSize.values()).map(size -> new CircuitId(kind, size)))
            .toList();
    private static final Map<CircuitId, Compiled> COMPILED =
            ALL.stream().collect(toUnmodifiableMap(id -> id, Compiled::new));

    public static List<CircuitId> all() {
        return ALL;
    }

    /** Reads a name such as {@code porep-32g}; an {@link IllegalArgumentException} lists the choices. */
    public static CircuitId parse(String name) {
        int dash = name.indexOf('-');
        if (dash < 0) {
            throw new IllegalArgumentException(
                    "unknown circuit '" + name + "': expected a kind and a size, such as porep-32g");
        }
        return new CircuitId(ProofKind.parse(name.substring(0, dash)), SectorSize.parse(name.substring(dash + 1)));
    }

    /** The circuit of a registered proof; an {@link InvalidRequestException} if the kind has no such number. */
    public static CircuitId of(ProofKind kind, long registeredProof) {
        return new RegisteredProof(kind, registeredProof).circuitId();
    }

    /** Compiled on first use and then shared. One circuit never waits for another's compilation. */
    public Circuit circuit() {
        return Objects.requireNonNull(COMPILED.get(this)).get();
    }

    /** How many Groth16 proofs answer one request. */
    public int partitions() {
        return KindFacts.partitions(kind, size);
    }

    /** The most sectors in one request: a full partition for WindowPoSt, otherwise one. */
    public int sectors() {
        return KindFacts.sectors(kind, size);
    }

    /** The official name of the parameter files, without {@code .params} or {@code .vk}. */
    public String fileStem() {
        return KindFacts.fileStem(kind, size);
    }

    /** The registered proof that providers use with this circuit today. */
    @SuppressWarnings("EnumOrdinal") // The sizes are declared in the chain's order.
    public long defaultRegisteredProof() {
        return (long) KindFacts.registeredProofs(kind).current() + size.ordinal();
    }

    @Override
    public String toString() {
        return kind.id() + "-" + size.id();
    }

    private static final class Compiled {
        private final CircuitId id;
        private @Nullable Circuit circuit;

        Compiled(CircuitId id) {
            this.id = id;
        }

        synchronized Circuit get() {
            if (circuit == null) {
                circuit = KindFacts.compile(id.kind(), id.size());
            }
            return circuit;
        }
    }
}

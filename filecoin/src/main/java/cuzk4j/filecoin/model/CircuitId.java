package cuzk4j.filecoin.model;

import static java.util.stream.Collectors.toUnmodifiableMap;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import cuzk4j.filecoin.circuit.PorepCircuit;
import cuzk4j.filecoin.circuit.PostCircuit;
import cuzk4j.filecoin.circuit.SnapCircuit;
import cuzk4j.filecoin.vanilla.PorepShape;
import cuzk4j.filecoin.vanilla.PostShape;
import cuzk4j.filecoin.vanilla.SnapShape;
import cuzk4j.r1cs.Circuit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One of the twenty circuits, and so one pair of parameter files. */
public record CircuitId(ProofKind kind, SectorSize size) {
    private static final List<CircuitId> ALL = Arrays.stream(ProofKind.values())
            .flatMap(kind -> Arrays.stream(SectorSize.values()).map(size -> new CircuitId(kind, size)))
            .toList();
    private static final Map<CircuitId, Supplier<Circuit>> COMPILED =
            ALL.stream().collect(toUnmodifiableMap(id -> id, id -> Suppliers.memoize(id::compile)));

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
        return switch (kind) {
            case POREP -> PorepShape.of(size.logNodes()).partitions();
            case SNAP -> SnapShape.of(size.logNodes()).partitions();
            case WINDOW_POST, WINNING_POST -> 1;
        };
    }

    /** The most sectors in one request: a full partition for WindowPoSt, otherwise one. */
    public int sectors() {
        return kind == ProofKind.WINDOW_POST ? PostShape.window(size.logNodes()).sectors() : 1;
    }

    /** The official name of the parameter files, without {@code .params} or {@code .vk}. */
    public String fileStem() {
        return switch (kind) {
            case POREP -> ParameterNames.porep(size);
            case SNAP -> ParameterNames.snap(size);
            case WINDOW_POST -> ParameterNames.post(size, PostShape.window(size.logNodes()));
            case WINNING_POST -> ParameterNames.post(size, PostShape.winning(size.logNodes()));
        };
    }

    /** The registered proof that providers use with this circuit today. */
    @SuppressWarnings("EnumOrdinal") // The sizes are declared in the chain's order.
    public long defaultRegisteredProof() {
        return (long) RegisteredProof.numbers(kind).current() + size.ordinal();
    }

    @Override
    public String toString() {
        return kind.id() + "-" + size.id();
    }

    private Circuit compile() {
        return switch (kind) {
            case POREP -> PorepCircuit.compile(PorepShape.of(size.logNodes()));
            case SNAP -> SnapCircuit.compile(SnapShape.of(size.logNodes()));
            case WINDOW_POST -> PostCircuit.compile(PostShape.window(size.logNodes()));
            case WINNING_POST -> PostCircuit.compile(PostShape.winning(size.logNodes()));
        };
    }
}

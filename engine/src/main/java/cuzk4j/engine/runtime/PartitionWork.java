package cuzk4j.engine.runtime;

import static java.util.Objects.requireNonNull;

import cuzk4j.engine.model.EngineException;
import cuzk4j.engine.model.Failure;
import cuzk4j.groth16.Proof;
import cuzk4j.groth16.Prover;
import cuzk4j.groth16.VerifyingKey;
import cuzk4j.groth16.WitnessSums;
import cuzk4j.groth16.params.BaseFile;
import cuzk4j.groth16.params.SrsSource;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The results of all passes for one partition, by pass, and the making of its proof from two of them. */
public final class PartitionWork {
    /** A pass's result. Getting the value finishes it on the host, which is not for a card's thread. */
    public record Result<T>(int card, SrsSource source, KeyVerifier verifier, Supplier<T> value) {
        private void requireUnchangedFiles() {
            if (source instanceof BaseFile file) {
                file.requireUnchanged();
            }
        }
    }

    public final Map<Long, Result<G1>> quotients = new ConcurrentHashMap<>();
    public final Map<Long, Result<WitnessSums>> sums = new ConcurrentHashMap<>();

    /** Derived from the request as the chain derives them, and not taken from the witness. */
    volatile List<Fr> publicInputs = List.of();

    private final IdentityHashMap<KeyVerifier, KeyVerifier.InputSums> inputSums = new IdentityHashMap<>();

    /**
     * Summed once. Ask while the card works, so that the proof does not wait for it. What fails then is tried again, and
     * reported, when the proof is made.
     */
    public synchronized KeyVerifier.InputSums inputSums(KeyVerifier verifier) {
        return inputSums.computeIfAbsent(verifier, _ -> verifier.sum(publicInputs));
    }

    /**
     * Assembles and blinds a proof, and verifies the very bytes that it returns.
     *
     * @param blinding null for r = s = 0
     * @throws EngineException if the proof is wrong
     * @throws cuzk4j.groth16.ParameterException instead, if a file that it was read from has changed
     */
    byte[] prove(long quotientPass, long sumsPass, @Nullable RandomGenerator blinding) {
        Result<G1> quotient = requireNonNull(quotients.get(quotientPass));
        Result<WitnessSums> summed = requireNonNull(sums.get(sumsPass));
        VerifyingKey key = quotient.verifier.key();
        KeyVerifier.InputSums inputs = inputSums(quotient.verifier);
        Proof proof = Prover.assemble(key, quotient.value.get().add(inputs.inputTerm()), summed.value.get());
        byte[] bytes = (blinding == null ? proof : Prover.blind(key, proof, blinding)).toBytes();
        if (!quotient.verifier.accepts(bytes, inputs)) {
            quotient.requireUnchangedFiles();
            summed.requireUnchangedFiles();
            throw new EngineException(new Failure(Failure.Cause.CARD, "its proof does not verify"));
        }
        return bytes;
    }

    /**
     * Passes are deterministic, so a result that differs from a verified one shows its card to have been wrong. That
     * holds only for the same form of the key, from the same files.
     */
    Set<Integer> wrongCards(long quotientPass, long sumsPass) {
        Set<Integer> wrong = new HashSet<>();
        addDiffering(quotients, quotientPass, wrong);
        addDiffering(sums, sumsPass, wrong);
        return wrong;
    }

    private static <T> void addDiffering(Map<Long, Result<T>> results, long verifiedPass, Set<Integer> wrong) {
        Result<T> verified = requireNonNull(results.get(verifiedPass));
        results.forEach((pass, result) -> {
            if (pass != verifiedPass && result.source.equals(verified.source) && !agrees(result, verified)) {
                wrong.add(result.card);
            }
        });
    }

    private static <T> boolean agrees(Result<T> result, Result<T> verified) {
        try {
            return result.value.get().equals(verified.value.get());
        } catch (RuntimeException unreadable) {
            return false;
        }
    }
}

package cuzk4j.engine.model;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.math.Workers;
import java.util.Set;
import java.util.function.Function;

/**
 * One card for the engine to own.
 *
 * @param open called once, on the card's thread; the workers are for a back end that computes on the host
 * @param kinds the proof kinds that the card may serve
 */
public record CardSpec(CardId id, Function<Workers, Backend> open, Set<ProofKind> kinds) {
    public CardSpec {
        kinds = Set.copyOf(kinds);
    }
}

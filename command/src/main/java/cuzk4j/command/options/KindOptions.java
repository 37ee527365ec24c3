package cuzk4j.command.options;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import java.util.List;
import picocli.CommandLine.Option;

/** The proof kinds that an operator means to serve. */
public final class KindOptions {
    @Option(
            names = "--kinds",
            paramLabel = "KIND",
            split = ",",
            description = "Of winning, wpost, porep and snap (default: all).")
    private List<ProofKind> kinds =
            List.of(ProofKind.WINNING_POST, ProofKind.WINDOW_POST, ProofKind.POREP, ProofKind.SNAP);

    public List<CircuitId> circuits(SectorSize size) {
        return kinds.stream().distinct().map(kind -> new CircuitId(kind, size)).toList();
    }
}

package cuzk4j.cli.commands;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import cuzk4j.command.options.CircuitIds;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.CircuitDigest;
import cuzk4j.r1cs.Listing;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "circuit", description = "Print the sizes and the digest of a compiled circuit.")
public final class CircuitCommand extends Subcommand {
    @Parameters(paramLabel = "ID", completionCandidates = CircuitIds.class, description = "Such as porep-32g.")
    private CircuitId id;

    @Option(names = "--every", paramLabel = "N", description = "Also print the digest so far after every N rows.")
    private int every = Integer.MAX_VALUE;

    @Option(names = "--rows", paramLabel = "FROM..TO", description = "Print these rows instead.")
    private @Nullable Range rows;

    @Override
    protected void run() {
        require(every > 0, "--every must be at least 1");
        Circuit circuit = showing("compiling " + id, id::circuit);
        if (rows != null) {
            Listing.rows(circuit, rows.from(), rows.to(), out()::println);
            return;
        }
        CircuitDigest digest = showing(
                "hashing " + circuit.constraints() + " rows",
                () -> CircuitDigest.of(circuit, every, (hex, done) -> out().println(done + " " + hex)));
        ObjectNode line = JsonNodeFactory.instance
                .objectNode()
                .put("aux", digest.aux())
                .put("auxInA", digest.auxInA())
                .put("auxInB", digest.auxInB())
                .put("circuit", id.toString())
                .put("constraints", digest.constraints())
                .put("digest", digest.digest())
                .put("inputs", digest.inputs());
        digest.terms().forEach(line.putArray("terms")::add);
        out().println(line);
    }
}

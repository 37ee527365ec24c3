package cuzk4j.cli.commands;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.files.OperatorFiles;
import cuzk4j.command.options.Converters;
import cuzk4j.command.session.SampleRequests;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.math.Workers;
import cuzk4j.r1cs.Circuit;
import cuzk4j.r1cs.Evaluator;
import cuzk4j.r1cs.Instance;
import cuzk4j.r1cs.Listing;
import cuzk4j.r1cs.Witness;
import cuzk4j.r1cs.WitnessDigest;
import cuzk4j.server.wire.Messages;
import cuzk4j.support.Units;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "witness", description = "Print the digests of one partition's witness, and check every row.")
public final class WitnessCommand extends Subcommand {
    @Parameters(paramLabel = "REQUEST", description = "A request or a c1.json.")
    private Path request;

    @Option(names = "--partition", paramLabel = "K", description = "Which partition (default: 0).")
    private int partition;

    @Option(names = "--values", paramLabel = "FROM..TO", description = "Print these auxiliary variables instead.")
    private @Nullable Range values;

    @Option(
            names = "--miner-id",
            paramLabel = "MINER",
            converter = Converters.Miner.class,
            description = "The miner of a c1.json (default: 1000).")
    private long miner = SampleRequests.MINER;

    @Override
    protected void run() throws IOException {
        Statement statement = decode();
        require(
                partition >= 0 && partition < statement.partitions(),
                "--partition must be from 0 to " + (statement.partitions() - 1) + " for " + statement.circuitId());
        try (Arena arena = Arena.ofShared()) {
            Witness witness = showing("making the witness", () -> fill(statement, arena));
            if (values != null) {
                Listing.values(witness, values.from(), values.to(), out()::println);
            } else {
                checkRows(witness);
                print(showing("hashing the witness", () -> WitnessDigest.of(witness)));
            }
        }
    }

    private Statement decode() throws IOException {
        OperatorFiles.Content content = OperatorFiles.read(request);
        SubmitProofRequest.Builder message = content.request().toBuilder();
        switch (content.form()) {
            case REQUEST -> {}
            case C1 -> message.setMinerId(miner);
            case BARE_C1, VANILLA -> throw new CommandFailure(request + " is neither a whole request nor a c1.json");
        }
        return Messages.toStatement(message.build());
    }

    private Witness fill(Statement statement, Arena arena) {
        statement.check(Workers.common());
        Circuit circuit = statement.circuitId().circuit();
        Witness witness = new Witness(circuit, arena.allocate(Witness.bytes(circuit), Long.BYTES));
        statement.fillWitness(partition, witness, Workers.common());
        return witness;
    }

    private void checkRows(Witness witness) {
        List<Instance> instances = witness.circuit().instances();
        AtomicInteger done = new AtomicInteger();
        try (Progress progress = Progress.start(err(), "checking the rows")) {
            progress.following(() -> Units.percent(done.doubleValue() / instances.size()));
            Workers.common().forEach(instances.size(), index -> {
                new Evaluator(witness).firstUnsatisfied(instances.get(index)).ifPresent(row -> {
                    throw new CommandFailure("row " + row + " is not satisfied");
                });
                done.incrementAndGet();
            });
        }
    }

    private void print(WitnessDigest digest) {
        out().println(JsonNodeFactory.instance
                .objectNode()
                .put("auxDigest", digest.auxDigest())
                .put("inputsDigest", digest.inputsDigest())
                .put("ones", digest.ones())
                .put("partition", partition)
                .put("zeros", digest.zeros()));
    }
}

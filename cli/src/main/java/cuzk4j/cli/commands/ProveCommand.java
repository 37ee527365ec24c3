package cuzk4j.cli.commands;

import cuzk.control.v1.CircuitReport;
import cuzk.v1.AwaitProofResponse;
import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.files.OutputFiles;
import cuzk4j.command.options.DaemonOptions;
import cuzk4j.command.options.RequestOptions;
import cuzk4j.command.session.Session;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.support.Text;
import cuzk4j.support.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "prove", description = "Prove one request, through the daemon at --addr or else in this process.")
public final class ProveCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "REQUEST", description = "A request, a c1.json or a vanilla file.")
    private Path request;

    @Parameters(index = "1", paramLabel = "PROOF", description = "Where the proof's raw bytes go.")
    private Path proof;

    @Mixin
    private DaemonOptions daemon;

    @Mixin
    private RequestOptions requestOptions;

    @Override
    protected void run() throws IOException {
        SubmitProofRequest message = requestOptions.read(request);
        require(!Files.exists(proof) || !Files.isSameFile(request, proof), "the proof would replace its own request");
        OutputFiles.requireWritable(proof);
        try (Session session = daemon.open(Map.of())) {
            AwaitProofResponse answer = session.prove(message);
            Files.write(proof, answer.getProof().toByteArray());
            out().printf(Locale.ROOT, "proved in %.3f s%n", answer.getTotalMs() / 1e3);
            err().printf(
                            "loading parameters %s, witnesses %s, back end %s%n",
                            Units.seconds(answer.getSrsLoadMs() / 1e3),
                            Units.seconds(answer.getSynthesisMs() / 1e3),
                            Units.seconds(answer.getGpuComputeMs() / 1e3));
            session.circuitOf(answer).ifPresent(this::describeKey);
        }
    }

    /** A daemon in this process has already logged a key that it passed over. */
    private void describeKey(CircuitReport circuit) {
        if (Session.isPrepared(circuit)) {
            err().println("the prepared key of " + circuit.getId() + " was used");
        }
        if (daemon.isRemote() && !circuit.getPreparedProblem().isEmpty()) {
            err().println("warning: a prepared key was passed over: " + Text.oneLine(circuit.getPreparedProblem()));
        }
    }
}

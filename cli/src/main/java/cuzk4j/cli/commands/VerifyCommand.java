package cuzk4j.cli.commands;

import cuzk4j.command.files.ProofFiles;
import cuzk4j.command.options.ConfigOptions;
import cuzk4j.command.options.ParameterOptions;
import cuzk4j.command.options.RequestOptions;
import cuzk4j.command.session.ProofCheck;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.filecoin.model.Statement;
import cuzk4j.groth16.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "verify", description = "Verify a proof as the chain does. It needs only the .vk file.")
public final class VerifyCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "REQUEST", description = "A request, a c1.json or a vanilla file.")
    private Path request;

    @Parameters(
            index = "1",
            paramLabel = "PROOF",
            description = "The proof's raw bytes, or text with it in hex or base64.")
    private Path proof;

    @Mixin
    private ParameterOptions parameters;

    @Mixin
    private ConfigOptions config;

    @Mixin
    private RequestOptions requestOptions;

    @Override
    protected void run() throws IOException {
        Statement statement = requestOptions.decode(request);
        Verifier verifier = new Verifier(parameters.store(config.load(err())).verifyingKey(statement.circuitId()));
        Optional<String> fault = ProofCheck.fault(statement, ProofFiles.read(proof), verifier);
        out().println(fault.isEmpty() ? "valid" : "invalid");
        if (fault.isPresent()) {
            throw new CommandFailure(proof + ": " + fault.get());
        }
    }
}

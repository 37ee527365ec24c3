package cuzk4j.checks.release;

import cuzk4j.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The command line: what it accepts, how it ends, and the output that scripts read. */
final class CommandFacts {
    static final String TEST_FILES = "--test-params --params params";

    /** Calls whose exit status counts. */
    private static final List<String> STATUSES = List.of(
            "",
            "--version",
            "no-such-command",
            "circuit porep-3g",
            "check good.json",
            "check absent.json",
            "check damaged.json",
            "status --addr DIRECTORY/absent.sock",
            "serve --backend cpu --set memory.total_budget=much",
            "doctor --size 2k --kinds wpost --backend cpu " + TEST_FILES,
            "doctor --size 2k --kinds snap --backend cpu " + TEST_FILES,
            "doctor --card-memory 24GB --host-memory 16GiB --size 2k",
            "jobs --addr DIRECTORY/absent.sock",
            "prepare wpost-2k --check --backend cpu " + TEST_FILES,
            "lotus-worker --addr DIRECTORY/absent.sock",
            "processor pc2 --addr DIRECTORY/absent.sock",
            "prove good.json from-file.proof --unblinded --backend cpu " + TEST_FILES,
            "prove good.json from-seed.proof --unblinded --backend cpu --test-params --seed 7 --params keys");

    /** Calls whose standard output counts too. */
    private static final List<String> OUTPUTS = List.of(
            "circuit wpost-2k",
            "witness good.json",
            "verify good.json from-file.proof " + TEST_FILES,
            "verify short.json from-file.proof " + TEST_FILES);

    private CommandFacts() {}

    /** Puts requests, and the parameters that a seed gives, into the program's directory. */
    static void prepare(Program program) throws IOException, InterruptedException {
        Path requests = Program.ROOT.resolve("conformance/vectors/requests");
        Path directory = program.directory();
        Files.copy(requests.resolve("wpost-2k-short.json"), directory.resolve("short.json"));
        String good = Files.readString(Files.copy(requests.resolve("wpost-2k.json"), directory.resolve("good.json")));
        String randomness = Facts.JSON.readTree(good).get("randomness").asText();
        Files.writeString(directory.resolve("damaged.json"), good.replace(randomness, "A" + randomness.substring(1)));
        program.succeed("setup wpost-2k --params params --seed 7 --backend cpu");
    }

    static Facts syntax() {
        Facts facts = new Facts();
        addSyntax(facts, new CommandLine(Main.class).getCommandSpec());
        return facts;
    }

    static Facts calls(Program program) throws IOException, InterruptedException {
        Facts facts = new Facts();
        for (String call : STATUSES) {
            int status = program.run(
                            call.replace("DIRECTORY", program.directory().toString()))
                    .status();
            facts.add("cuzk4j " + call + ": exits with " + status);
        }
        for (String call : OUTPUTS) {
            Program.Outcome outcome = program.run(call);
            facts.add("cuzk4j " + call + ": exits with " + outcome.status() + " and prints "
                    + outcome.out().strip());
        }
        facts.addKeys("sample", program.succeed("sample wpost 10"));
        for (String name : List.of("params", "keys", "from-file.proof", "from-seed.proof")) {
            try (Stream<Path> files = Files.walk(program.directory().resolve(name))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    facts.addDigest(program.directory().relativize(file).toString(), Files.readAllBytes(file));
                }
            }
        }
        return facts;
    }

    private static void addSyntax(Facts facts, CommandSpec command) {
        String name = command.qualifiedName();
        command.options()
                .forEach(option ->
                        Stream.of(option.names()).forEach(flag -> addArgument(facts, name + " " + flag, option)));
        command.positionalParameters()
                .forEach(parameter -> addArgument(
                        facts, name + " argument " + parameter.index().min(), parameter));
        command.subcommands().values().forEach(subcommand -> addSyntax(facts, subcommand.getCommandSpec()));
    }

    /** Only what is allowed is a fact, so that a release may allow more. */
    private static void addArgument(Facts facts, String name, ArgSpec argument) {
        List<String> allowed = new ArrayList<>();
        IntStream.of(0, 1)
                .filter(argument.arity()::contains)
                .forEach(count -> allowed.add(count == 0 ? "no value" : "a value"));
        if (argument.isMultiValue()) {
            allowed.add(argument.splitRegex().isEmpty() ? "repeats" : "lists");
        }
        allowed.forEach(form -> facts.add(name + " takes " + form));
    }
}

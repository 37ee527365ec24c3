package cuzk4j.cli;

import java.util.List;
import java.util.Optional;

/** Advice for somebody who types a command or an option of cuzk-bench, lotus-bench or grpcurl. */
final class ForeignWords {
    private ForeignWords() {}

    /** For the first word that has any. {@code beforeCommand} is whether no command of ours came before them. */
    static Optional<String> advice(List<String> unknown, boolean beforeCommand) {
        return unknown.stream()
                .map(word -> word.replaceFirst("=.*", ""))
                .map(word -> beforeCommand ? forCommand(word) : forOption(word))
                .filter(advice -> !advice.isEmpty())
                .findFirst();
    }

    private static String forCommand(String word) {
        return switch (word) {
            case "single", "commit2", "provereplicaupdate2" -> "One proof is made by: cuzk4j prove REQUEST PROOF";
            case "batch" -> "A batch is run by: cuzk4j bench REQUEST -n COUNT -j CONCURRENCY";
            case "metrics" -> "The metrics are printed by: cuzk4j status --metrics";
            case "gen-vanilla" -> "A request is made, with no sealed sector, by: cuzk4j sample KIND SIZE";
            case "synth-only" -> "Witnesses alone are measured by: cuzk4j bench witness ID";
            case "pce-bench" -> "The compiled circuit is measured by: cuzk4j bench circuit ID";
            case "run", "daemon", "start" -> "The daemon is run by: cuzk4j serve";
            case "help" -> "Every command explains itself: cuzk4j COMMAND --help";
            case "version" -> "The version is printed by: cuzk4j --version";
            case "-a", "--addr", "-c", "--config", "-l", "--listen", "--log-level" ->
                "Options come after the command, as in: cuzk4j status --addr ADDR, or cuzk4j serve -c FILE";
            default -> "";
        };
    }

    private static String forOption(String word) {
        return switch (word) {
            case "--c1", "--vanilla", "-d" -> "Name the file without an option, as in: cuzk4j prove c1.json proof.bin";
            case "--circuit-id" -> "Name the circuit without an option, as in: cuzk4j preload porep-32g";
            case "-plaintext", "--plaintext" -> "Calls are in plain text unless --tls-cert is given.";
            case "-unix", "--unix" -> "Write a socket as: --addr unix:///PATH";
            case "-cacert", "-cert", "-key" -> "The options for TLS are --tls-ca, --tls-cert and --tls-key.";
            case "--no-gpu" -> "The CPU is chosen by: --backend cpu";
            default ->
                word.matches("unix:/.*|(https?://)?[\\w.-]+:\\d+") ? "An address is given as: --addr " + word : "";
        };
    }
}

package cuzk4j.cli.steer;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import cuzk4j.client.DaemonClient;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.FailureText;
import cuzk4j.command.terminal.Progress;
import cuzk4j.command.terminal.Subcommand;
import cuzk4j.protocol.Address;
import cuzk4j.protocol.TlsFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that takes {@code --addr} several times, and calls those daemons at once. A daemon that fails is shown, and
 * fails the command when the others are done. With one address, the output names no host.
 */
abstract class FleetCommand extends Subcommand {
    /** Either the value or the failure. */
    record Answer<T>(Address host, Optional<T> value, String failure) {
        String failureText() {
            return "FAILED: " + failure;
        }
    }

    private static final Duration TIMEOUT_FOR_ONE = Duration.ofSeconds(30);
    private static final Duration TIMEOUT_FOR_SEVERAL = Duration.ofSeconds(5);

    /** The answers that come within this time are printed in the order of their addresses. */
    private static final Duration ORDERLY = Duration.ofSeconds(2);

    /** With the fields that are zero or empty, so that a script finds every key. */
    private static final JsonFormat.Printer JSON =
            JsonFormat.printer().preservingProtoFieldNames().alwaysPrintFieldsWithNoPresence();

    @Mixin
    private TargetOptions target;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "For a daemon's first answer (default: 30s, or 5s if --addr is given several times).")
    private @Nullable Duration timeout;

    private final List<Address> failed = new CopyOnWriteArrayList<>();

    /** Calls the daemons, and prints what they say. */
    abstract void steer() throws IOException;

    @Override
    protected final void run() throws IOException {
        require(timeout == null || timeout.isPositive(), "--timeout must be above zero");
        steer();
        if (!failed.isEmpty()) {
            throw new CommandFailure("it failed on "
                    + hosts().stream()
                            .filter(failed::contains)
                            .map(Address::toString)
                            .collect(joining(", ")));
        }
    }

    final boolean several() {
        return target.remote().addresses().size() > 1;
    }

    /** Prints the text that the call makes of each daemon, as soon as that has answered. */
    final void printEach(String title, Function<DaemonClient, String> call) throws IOException {
        ask(title, call, answer -> print(out(), answer.host(), answer.value().orElseGet(answer::failureText)));
    }

    /** Returns the answers in the order of their addresses. */
    final <T> List<Answer<T>> ask(String title, Function<DaemonClient, T> call) throws IOException {
        return ask(title, call, _ -> {});
    }

    final void printFailures(List<? extends Answer<?>> answers) {
        out().flush();
        answers.stream()
                .filter(answer -> answer.value().isEmpty())
                .forEach(answer -> print(out(), answer.host(), answer.failureText()));
    }

    /** One daemon's message; or a list, {@code hosts}, each with its {@code host} and its {@code error} or the message's keys. */
    final <T> void printJson(List<Answer<T>> answers, Function<T, Message> message) throws IOException {
        if (!several()) {
            out().println(JSON.print(message.apply(answers.getFirst().value().orElseThrow())));
            return;
        }
        ObjectMapper trees = new ObjectMapper();
        ObjectNode root = trees.createObjectNode();
        ArrayNode hosts = root.putArray("hosts");
        for (Answer<T> answer : answers) {
            ObjectNode entry = hosts.addObject().put("host", answer.host().toString());
            if (answer.value().isPresent()) {
                entry.setAll(
                        trees.readValue(JSON.print(message.apply(answer.value().get())), ObjectNode.class));
            } else {
                entry.put("error", answer.failure());
            }
        }
        out().println(root.toPrettyString());
    }

    /** Among several daemons, each line begins with its host. */
    final void print(PrintWriter to, Address host, String text) {
        int width = target.remote().addresses().stream()
                .mapToInt(each -> each.toString().length())
                .max()
                .orElse(0);
        String prefix = several() ? Strings.padEnd(host.toString(), width + 2, ' ') : "";
        to.print(
                text.lines().map(line -> (prefix + line).stripTrailing() + "\n").collect(joining()));
        to.flush();
    }

    private List<Address> hosts() throws IOException {
        return target.addresses().stream().distinct().toList();
    }

    private <T> List<Answer<T>> ask(String title, Function<DaemonClient, T> call, Consumer<Answer<T>> arrived)
            throws IOException {
        List<Address> hosts = hosts();
        TlsFiles tls = target.remote().tls();
        try (Progress progress = Progress.start(err(), title);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<CompletableFuture<Answer<T>>> answers = hosts.stream()
                    .map(host -> CompletableFuture.supplyAsync(() -> askOne(host, tls, call), threads))
                    .toList();
            if (several()) {
                progress.following(
                        () -> answers.stream().filter(each -> !each.isDone()).count() + " left");
            }
            CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new))
                    .completeOnTimeout(null, ORDERLY.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            List<CompletableFuture<Void>> shown =
                    answers.stream().map(answer -> answer.thenAccept(arrived)).toList();
            shown.forEach(CompletableFuture::join);
            return answers.stream().map(CompletableFuture::join).toList();
        }
    }

    private <T> Answer<T> askOne(Address host, @Nullable TlsFiles tls, Function<DaemonClient, T> call) {
        try (DaemonClient daemon = DaemonClient.connect(host.toString(), tls)) {
            daemon.awaitAnswer(requireNonNullElse(timeout, several() ? TIMEOUT_FOR_SEVERAL : TIMEOUT_FOR_ONE));
            return new Answer<>(host, Optional.of(call.apply(daemon)), "");
        } catch (RuntimeException e) {
            if (!several()) {
                throw e;
            }
            failed.add(host);
            return new Answer<>(host, Optional.empty(), FailureText.describe(e));
        }
    }
}

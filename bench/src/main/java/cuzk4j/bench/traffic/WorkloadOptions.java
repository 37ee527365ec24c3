package cuzk4j.bench.traffic;

import cuzk.v1.SubmitProofRequest;
import cuzk4j.command.options.FilledOption;
import cuzk4j.command.options.RequestOptions;
import cuzk4j.command.options.Spellings;
import cuzk4j.command.session.SampleRequests;
import cuzk4j.command.terminal.CommandFailure;
import cuzk4j.command.terminal.CommandPart;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.math.Workers;
import cuzk4j.server.wire.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Turns circuit ids into sample sectors, and file names into their requests. */
public final class WorkloadOptions extends CommandPart {
    /** A 32 GiB PoRep passes through a few hundred megabytes of heap while it is made. */
    private static final int SAMPLES_AT_ONCE = 5;

    @Option(names = "--samples", paramLabel = "N", description = "Distinct samples of each circuit, used in turn.")
    private @Nullable Integer samples;

    @Option(
            names = "--sectors",
            paramLabel = "N",
            description = "Distinct sectors in a WindowPoSt (default: a full partition).")
    private int sectors = Integer.MAX_VALUE;

    @Mixin
    private RequestOptions requestOptions;

    @Mixin
    private FilledOption filled;

    /** How full the sectors of the PoRep and SnapDeals workloads are, in words. */
    private final Set<String> fillings = new LinkedHashSet<>();

    /**
     * Reads the files now, and makes the samples in the background, one circuit after another.
     *
     * @param sources circuit ids and request files; files of one circuit make one workload
     * @return in the order of the sources
     */
    public Map<CircuitId, CompletableFuture<Workload>> prepare(
            List<String> sources, ToIntFunction<CircuitId> defaultSamples) throws IOException {
        require((samples == null || samples > 0) && sectors > 0, "--samples and --sectors must be at least 1");
        Map<CircuitId, CompletableFuture<Workload>> workloads = new LinkedHashMap<>();
        CompletableFuture<?> previous = CompletableFuture.completedFuture(null);
        for (Map.Entry<CircuitId, List<SubmitProofRequest>> group :
                group(sources).entrySet()) {
            CircuitId id = group.getKey();
            int count = samples == null ? defaultSamples.applyAsInt(id) : samples;
            CompletableFuture<Workload> workload = previous.handleAsync(
                    (_, _) -> new Workload(id, group.getValue().isEmpty() ? makeSamples(id, count) : group.getValue()));
            workloads.put(id, workload);
            if (FilledOption.mattersTo(id.kind())) {
                fillings.add(group.getValue().isEmpty() ? filled.percent() + "%" : "as in the request files");
            }
            previous = workload;
        }
        return workloads;
    }

    /** A run's note on how full the sectors are. It is empty if {@link #prepare} was given only PoSts. */
    public Map<String, String> filling() {
        return fillings.isEmpty() ? Map.of() : Map.of("filled", String.join(", or ", fillings));
    }

    /** The requests read for each circuit; none for a circuit that was only named. */
    private Map<CircuitId, List<SubmitProofRequest>> group(List<String> sources) throws IOException {
        Map<CircuitId, List<SubmitProofRequest>> groups = new LinkedHashMap<>();
        for (String source : sources) {
            if (Files.exists(Path.of(source)) && !Files.isDirectory(Path.of(source))) {
                SubmitProofRequest request = requestOptions.read(Path.of(source));
                CircuitId id = Messages.toStatement(request).circuitId();
                groups.computeIfAbsent(id, _ -> new ArrayList<>()).add(request);
            } else {
                groups.putIfAbsent(parse(source), new ArrayList<>());
            }
        }
        return groups;
    }

    private CircuitId parse(String source) {
        try {
            return Spellings.circuit(source);
        } catch (IllegalArgumentException _) {
            throw wrongUsage("'%s' is neither a file nor a circuit such as porep-32g".formatted(source));
        }
    }

    private List<SubmitProofRequest> makeSamples(CircuitId id, int count) {
        List<SubmitProofRequest> made = new ArrayList<>();
        while (made.size() < count) {
            int first = made.size();
            SubmitProofRequest[] batch = new SubmitProofRequest[Math.min(SAMPLES_AT_ONCE, count - first)];
            Workers.common()
                    .forEach(
                            batch.length,
                            i -> batch[i] = SampleRequests.numbered(id, sectors, first + i, filled.percent()));
            made.addAll(List.of(batch));
            if ((long) count * batch[0].getSerializedSize()
                    > Runtime.getRuntime().maxMemory() / 3) {
                throw new CommandFailure(
                        "%d samples of %s do not fit the heap. Ask for fewer, or raise it with CUZK4J_JAVA_OPTS=-Xmx16g."
                                .formatted(count, id));
            }
        }
        return made;
    }
}

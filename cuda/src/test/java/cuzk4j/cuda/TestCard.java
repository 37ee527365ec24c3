package cuzk4j.cuda;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuzk4j.cuda.bases.PinnedCache;
import cuzk4j.cuda.compile.CudaVersion;
import cuzk4j.cuda.compile.KernelSources;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.Cuda;
import cuzk4j.cuda.driver.CudaOptions;
import cuzk4j.cuda.task.Limits;
import cuzk4j.groth16.backend.Backend;
import cuzk4j.groth16.backend.CardId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The first card, real or emulated, for one test. Without either, the test is skipped. */
public final class TestCard implements AutoCloseable {
    public static final String PROBE = "probe";
    public static final CudaOptions NO_HEADROOM = new CudaOptions(0, 0);

    public final Card card;
    public final CardMemory memory;

    public TestCard() {
        this(0);
    }

    public TestCard(int ordinal) {
        require();
        card = new Card(ordinal);
        memory = new CardMemory(card, NO_HEADROOM);
    }

    public static void require() {
        Cuda.unavailableReason().ifPresent(reason -> System.out.println("Skipping a GPU test: " + reason));
        assumeTrue(Cuda.unavailableReason().isEmpty(), "no card");
        String emulator = System.getProperty("cuzk4j.cuda.library");
        if (emulator != null) {
            supplyEmptyCubins(Path.of(emulator).resolveSibling("kernels"));
        }
    }

    /** The first card as a back end, on a host that has memory to spare. */
    public static Backend backend(CudaOptions options, Limits limits) {
        return backend(0, options, new PinnedCache(() -> 1L << 50), limits);
    }

    public static Backend backend(int ordinal, CudaOptions options, PinnedCache cache, Limits limits) {
        return new CudaBackend(ordinal, options, cache, (_, _) -> limits);
    }

    /** Small slabs, passes and windows, so that small inputs take the paths of large ones. */
    public static Limits cutSmall(long residentBytes, OptionalInt affineRounds) {
        return new Limits(192 * 48, residentBytes, 512, 32 * 100, false, affineRounds, Map.of());
    }

    @Override
    public void close() {
        memory.close();
        card.close();
    }

    /** The emulator holds its own build of the kernels, so nothing needs compiling. */
    private static void supplyEmptyCubins(Path directory) {
        List<String> modules = new ArrayList<>(KernelSources.MODULES);
        modules.add(PROBE);
        int architecture = Cuda.find(CardId.numbered(0)).architecture();
        try {
            Files.createDirectories(directory);
            for (String module : modules) {
                Files.write(
                        directory.resolve(KernelSources.of(module).cubinName(architecture, new CudaVersion(12, 8))),
                        new byte[1]);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        System.setProperty("cuzk4j.kernels", directory.toString());
    }
}

package cuzk4j.cuda.calibration;

import cuzk4j.cuda.compile.KernelSources;
import cuzk4j.cuda.driver.BumpAllocator;
import cuzk4j.cuda.driver.Card;
import cuzk4j.cuda.driver.CardMemory;
import cuzk4j.cuda.driver.GroupKernels;
import cuzk4j.cuda.driver.Region;
import cuzk4j.cuda.msm.SpeedProbe;
import cuzk4j.cuda.setup.GeneratorTable;
import cuzk4j.cuda.setup.Powers;
import cuzk4j.cuda.task.Speeds;
import cuzk4j.groth16.backend.InsufficientMemoryException;
import cuzk4j.math.Fr;
import cuzk4j.math.curve.G1;
import cuzk4j.math.curve.G2;
import cuzk4j.math.curve.Group;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a card's {@link Speeds}: in the cache, or else by timing additions on it, which takes about a second. */
public final class Calibration {
    private static final Logger LOG = LoggerFactory.getLogger(Calibration.class);

    /** The bases that each multiprocessor adds. Together they are far more than any card's cache holds. */
    private static final long BYTES_EACH = 3 << 20;

    private Calibration() {}

    /** A group is missing if the card has no memory to spare for it now. The next start tries again. */
    public static Map<Group<?>, Speeds> of(Card card, CardMemory memory, Optional<Path> cache) {
        Map<Group<?>, Speeds> speeds = new HashMap<>();
        for (Group<?> group : List.of(G1.GROUP, G2.GROUP)) {
            GroupKernels kernels = new GroupKernels(card, group);
            Optional<SpeedsFile> file = cache.map(directory -> new SpeedsFile(directory.resolve(fileName(kernels))));
            file.flatMap(SpeedsFile::read)
                    .or(() -> measure(kernels, memory, file))
                    .ifPresent(found -> speeds.put(group, found));
        }
        return speeds;
    }

    /** Another card, or another build of the kernels, gets another name. */
    private static String fileName(GroupKernels kernels) {
        Card card = kernels.card();
        String module = kernels.isG2() ? "g2" : "g1";
        int build = Objects.hash(
                card.multiprocessors(),
                KernelSources.of(module).files(),
                KernelSources.of("sort").files());
        return "%s-%s-%08x.properties".formatted(card.device().name().replaceAll("[^A-Za-z0-9]+", "-"), module, build);
    }

    private static Optional<Speeds> measure(GroupKernels kernels, CardMemory memory, Optional<SpeedsFile> file) {
        int count = (int) (kernels.card().multiprocessors() * BYTES_EACH / kernels.affineBytes());
        long bytes = count * (kernels.affineBytes() + Fr.BYTES) + SpeedProbe.roomBytes(kernels, count);
        Region room = Region.NONE;
        try {
            if (bytes > memory.available()) {
                throw new InsufficientMemoryException(memory.name(), bytes, Math.max(0, memory.available()));
            }
            room = memory.allocate(bytes);
            Speeds speeds = probe(kernels, count, new BumpAllocator(room)).measure();
            LOG.info(
                    "{} is calibrated: in {}, an affine addition costs {} multiplications and sorting an entry {}",
                    memory.name(),
                    kernels.isG2() ? "G2" : "G1",
                    "%.2f".formatted(speeds.affine()),
                    "%.2f".formatted(speeds.perEntry()));
            file.ifPresent(kept -> kept.write(speeds));
            return Optional.of(speeds);
        } catch (InsufficientMemoryException e) {
            LOG.info("MSMs are planned from the card's bandwidth, since it cannot be calibrated: {}", e.getMessage());
            return Optional.empty();
        } finally {
            kernels.card().compute().drain();
            memory.release(room);
        }
    }

    private static SpeedProbe probe(GroupKernels kernels, int count, BumpAllocator room) {
        Card card = kernels.card();
        Region points = room.take(count * kernels.affineBytes());
        Region scalars = room.take((long) count * Fr.BYTES);
        Region rest = room.rest();
        Powers powers = Powers.layOut(room);
        GeneratorTable table =
                new GeneratorTable(kernels.group(), Integer.SIZE - Integer.numberOfLeadingZeros(count), room);
        Fr ratio = Fr.random(new Random(1));
        table.prepare(card);
        powers.fill(card, ratio, ratio, count, scalars);
        table.multiply(card, scalars, count, points);
        return new SpeedProbe(kernels, points, scalars, rest);
    }
}

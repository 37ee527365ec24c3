package cuzk4j.cuda.driver;

import cuzk4j.groth16.backend.CardId;
import cuzk4j.groth16.backend.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** What this host offers. Asking creates no context, and is safe without a driver. */
public final class Cuda {
    private static final int OLDEST_ARCHITECTURE = 75;
    private static final int PCI_BUS = 33;
    private static final int PCI_DEVICE = 34;
    private static final int PCI_DOMAIN = 50;
    private static final int ARCHITECTURE_MAJOR = 75;
    private static final int ARCHITECTURE_MINOR = 76;

    private Cuda() {}

    /**
     * All cards, usable or not, numbered as {@code CUDA_VISIBLE_DEVICES} leaves them.
     *
     * @throws DeviceException if the driver cannot be used
     */
    public static List<CardId> cards() {
        int count = (int) Driver.result("cuDeviceGetCount");
        return IntStream.range(0, count).mapToObj(Cuda::identify).toList();
    }

    /**
     * The card with this name. No other card's fault gets in the way.
     *
     * @throws DeviceException if it is not there, does not answer or is too old
     */
    public static CudaDevice find(CardId wanted) {
        List<CardId> cards = cards();
        CudaDevice device = describe(cards.stream()
                .filter(wanted::matches)
                .findFirst()
                .orElseThrow(() -> new DeviceException(
                        "there is no %s: the driver shows %s".formatted(wanted, cards),
                        "Check that name, and CUDA_VISIBLE_DEVICES. " + Remedies.OFF_THE_BUS)));
        if (device.architecture() < OLDEST_ARCHITECTURE) {
            throw new DeviceException(
                    "%s is too old: %s is sm_%d, and the kernels need sm_%d or later"
                            .formatted(device.id(), device.name(), device.architecture(), OLDEST_ARCHITECTURE),
                    Remedies.REPLACE);
        }
        return device;
    }

    /** Why there are no cards, if there are none. */
    public static Optional<String> unavailableReason() {
        return Driver.problem().map(DeviceException::getMessage);
    }

    /** The newest CUDA version that the driver runs, such as "13.0", or "none". */
    public static String driverVersion() {
        if (unavailableReason().isPresent()) {
            return "none";
        }
        return Driver.versionText(Driver.result("cuDriverGetVersion"));
    }

    static long handle(int ordinal) {
        return Driver.result("cuDeviceGet", ordinal);
    }

    static int attribute(int ordinal, int attribute) {
        return (int) Driver.result("cuDeviceGetAttribute", attribute, handle(ordinal));
    }

    /** A card that does not answer has only its number. */
    private static CardId identify(int ordinal) {
        try {
            String address = CardId.pciAddress(
                    attribute(ordinal, PCI_DOMAIN), attribute(ordinal, PCI_BUS), attribute(ordinal, PCI_DEVICE));
            return new CardId(ordinal, address, Driver.has("cuDeviceGetUuid") ? uuid(ordinal) : "");
        } catch (DeviceException _) {
            return CardId.numbered(ordinal);
        }
    }

    private static String uuid(int ordinal) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(16);
            Driver.call("cuDeviceGetUuid", bytes.address(), handle(ordinal));
            ByteBuffer halves = bytes.asByteBuffer();
            return "GPU-" + new UUID(halves.getLong(), halves.getLong());
        }
    }

    private static CudaDevice describe(CardId id) {
        int ordinal = id.ordinal();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(256);
            Driver.call("cuDeviceGetName", name.address(), name.byteSize(), handle(ordinal));
            int architecture = 10 * attribute(ordinal, ARCHITECTURE_MAJOR) + attribute(ordinal, ARCHITECTURE_MINOR);
            long bytes = Driver.result("cuDeviceTotalMem_v2", handle(ordinal));
            return new CudaDevice(id, name.getString(0), architecture, bytes);
        } catch (DeviceException e) {
            throw new DeviceException(id + " does not answer: " + e.getMessage(), Remedies.OFF_THE_BUS);
        }
    }
}

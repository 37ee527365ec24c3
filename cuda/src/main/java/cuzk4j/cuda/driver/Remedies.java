package cuzk4j.cuda.driver;

import org.jspecify.annotations.Nullable;

/** What an operator can do about a card or a driver that cannot be used. */
final class Remedies {
    static final String INSTALL = "Install the NVIDIA driver, %d or later, and see that nvidia-smi lists the card."
            .formatted(Driver.OLDEST_RELEASE);
    static final String REPLACE =
            "Use a card of the Turing generation (RTX 20, T4) or later, and list only those in gpus.devices.";
    static final String OFF_THE_BUS =
            "If dmesg says that it has fallen off the bus (Xid 79), check its power and its riser, and reboot the host.";

    private static final int DEVICE_UNAVAILABLE = 46;
    private static final int SYSTEM_DRIVER_MISMATCH = 803;
    private static final int COMPAT_NOT_SUPPORTED = 804;
    private static final int UNKNOWN = 999;

    private Remedies() {}

    /** For a status of the driver; null if that says nothing about the cause. */
    static @Nullable String of(int status) {
        return switch (status) {
            case DEVICE_UNAVAILABLE ->
                "Another program may have the card to itself. See nvidia-smi, and share it with nvidia-smi -c DEFAULT.";
            case SYSTEM_DRIVER_MISMATCH, COMPAT_NOT_SUPPORTED ->
                "The driver's library and its kernel module differ, as after an upgrade. Reboot the host.";
            case UNKNOWN -> OFF_THE_BUS;
            default -> null;
        };
    }
}

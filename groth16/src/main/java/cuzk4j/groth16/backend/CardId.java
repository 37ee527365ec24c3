package cuzk4j.groth16.backend;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of one card, as far as they are known. An operator gives only one, and a card that does not answer has only
 * its number. That may change when a card is added or lost; the other two last.
 *
 * @param ordinal the driver's number, or {@link #NO_ORDINAL}
 * @param pciAddress as the kernel writes it, such as "0000:3b:00.0"; or empty
 * @param uuid as {@code nvidia-smi -L} writes it; or empty
 */
public record CardId(int ordinal, String pciAddress, String uuid) {
    public static final int NO_ORDINAL = -1;

    /** nvidia-smi's domain has eight digits, and lspci gives none. An Xid message has a prefix, and no function. */
    private static final Pattern PCI_ADDRESS =
            Pattern.compile("(?:pci:)?(?:([0-9a-f]{4,8}):)?([0-9a-f]{2}):([01][0-9a-f])(?:\\.0)?");

    private static final Pattern UUID = Pattern.compile("(?:gpu-)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");

    public static CardId numbered(int ordinal) {
        return new CardId(ordinal, "", "");
    }

    /** Reads any one of the three names, or throws an {@link IllegalArgumentException} that says what to write. */
    public static CardId parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        Matcher pci = PCI_ADDRESS.matcher(name);
        Matcher uuid = UUID.matcher(name);
        if (name.matches("\\d{1,9}")) {
            return numbered(Integer.parseInt(name));
        } else if (pci.matches()) {
            return new CardId(NO_ORDINAL, pciAddress(hex(pci, 1), hex(pci, 2), hex(pci, 3)), "");
        } else if (uuid.matches()) {
            return new CardId(NO_ORDINAL, "", "GPU-" + uuid.group(1));
        }
        throw new IllegalArgumentException(
                "'" + text
                        + "' is not a card: give its number, its PCI address (such as 0000:3b:00.0) or its whole UUID (GPU-...)");
    }

    /** A GPU is function 0 of its PCI device. */
    public static String pciAddress(int domain, int bus, int device) {
        return "%04x:%02x:%02x.0".formatted(domain, bus, device);
    }

    /** Whether the two name one card. The numbers decide if both have one, since the instances of a divided GPU share the rest. */
    public boolean matches(CardId other) {
        if (ordinal != NO_ORDINAL && other.ordinal != NO_ORDINAL) {
            return ordinal == other.ordinal;
        }
        return (!pciAddress.isEmpty() && pciAddress.equals(other.pciAddress))
                || (!uuid.isEmpty() && uuid.equals(other.uuid));
    }

    /** The one name to type in a command or a configuration. */
    public String name() {
        if (!pciAddress.isEmpty()) {
            return pciAddress;
        }
        return uuid.isEmpty() ? Integer.toString(ordinal) : uuid;
    }

    /** What follows the word "card" in a message, such as "1 (0000:3b:00.0)". */
    public String label() {
        return ordinal == NO_ORDINAL || pciAddress.isEmpty() ? name() : ordinal + " (" + pciAddress + ")";
    }

    @Override
    public String toString() {
        return "card " + label();
    }

    private static int hex(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseUnsignedInt(parts.group(group), 16);
    }
}

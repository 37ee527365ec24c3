package cuzk4j.cuda.compile;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what each kernel needs from a compiled module: an ELF file whose {@code .nv.info} sections hold attributes. */
final class Cubin {
    private static final int SECTION_HEADER_BYTES = 64;
    private static final int SYMBOL_BYTES = 24;
    private static final String KERNEL_INFO = ".nv.info.";

    /** An attribute of this format has a value of any length. The others have two bytes. */
    private static final int SIZED_FORMAT = 4;

    private static final int MAX_THREADS = 0x05;
    private static final int MIN_STACK_SIZE = 0x12;
    private static final int REGISTER_COUNT = 0x2f;

    /**
     * @param threads in a block, by its launch bounds
     * @param stackBytes of a thread, with all that the kernel calls
     * @param sharedBytes of a block, with what the architecture reserves
     */
    record Resources(String kernel, int threads, int registers, long stackBytes, long sharedBytes) {}

    private record Section(int offset, int bytes, int link) {}

    private final ByteBuffer file;
    private final List<Section> numbered = new ArrayList<>();
    private final Map<String, Section> named = new LinkedHashMap<>();

    Cubin(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int headers = file.getInt(0x28);
        for (int i = 0; i < file.getShort(0x3c); i++) {
            int at = headers + i * SECTION_HEADER_BYTES;
            numbered.add(new Section(file.getInt(at + 0x18), file.getInt(at + 0x20), file.getInt(at + 0x28)));
        }
        Section names = numbered.get(file.getShort(0x3e));
        for (int i = 0; i < numbered.size(); i++) {
            named.put(text(names, file.getInt(headers + i * SECTION_HEADER_BYTES)), numbered.get(i));
        }
    }

    List<Resources> kernels() {
        return named.keySet().stream()
                .filter(name -> name.startsWith(KERNEL_INFO))
                .map(name -> resources(name.substring(KERNEL_INFO.length())))
                .toList();
    }

    private Resources resources(String kernel) {
        Section shared = named.get(".nv.shared." + kernel);
        int threads = valuesOf(KERNEL_INFO + kernel, MAX_THREADS).stream()
                .mapToInt(file::getInt)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(kernel + " has no launch bounds"));
        return new Resources(
                kernel,
                threads,
                attribute(kernel, REGISTER_COUNT),
                Integer.toUnsignedLong(attribute(kernel, MIN_STACK_SIZE)),
                shared == null ? 0 : shared.bytes);
    }

    /** The module's attributes are pairs of a symbol's number and a value. */
    private int attribute(String kernel, int attribute) {
        Section symbols = requireNonNull(named.get(".symtab"));
        for (int value : valuesOf(".nv.info", attribute)) {
            int name = file.getInt(symbols.offset + file.getInt(value) * SYMBOL_BYTES);
            if (text(numbered.get(symbols.link), name).equals(kernel)) {
                return file.getInt(value + Integer.BYTES);
            }
        }
        throw new IllegalArgumentException(kernel + " lacks the attribute " + attribute);
    }

    /** Where the values of all attributes of one kind begin. */
    private List<Integer> valuesOf(String sectionName, int attribute) {
        Section section = requireNonNull(named.get(sectionName));
        List<Integer> values = new ArrayList<>();
        int at = section.offset;
        while (at < section.offset + section.bytes) {
            if (file.get(at + 1) == attribute) {
                values.add(at + 4);
            }
            at += 4 + (file.get(at) == SIZED_FORMAT ? Short.toUnsignedInt(file.getShort(at + 2)) : 0);
        }
        return values;
    }

    private String text(Section strings, int offset) {
        int start = strings.offset + offset;
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, US_ASCII);
    }
}

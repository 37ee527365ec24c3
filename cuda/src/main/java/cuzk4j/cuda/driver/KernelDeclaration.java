package cuzk4j.cuda.driver;

import cuzk4j.cuda.compile.KernelSources;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A {@code KERNEL} line of the sources. The driver copies a launch's arguments blindly, so they are checked against it.
 *
 * @param threads in each block
 */
public record KernelDeclaration(String name, int threads, List<Parameter> parameters) {
    private static final Pattern DECLARATION =
            Pattern.compile("^KERNEL\\((\\w+), \\w+\\)\\s+(?:NAME\\((\\w+)\\)|(\\w+))\\(([^)]*)\\)", Pattern.MULTILINE);
    private static final Pattern PARAMETER = Pattern.compile("([^,\\s][^,]*?)\\s*(\\w+)\\s*(?:,|$)");

    /** A pointer takes a {@link Region}, and anything else a whole number in its type's range. */
    public record Parameter(String type, String name) {
        private boolean takes(Object argument) {
            if (!(argument instanceof Integer || argument instanceof Long)) {
                return argument instanceof Region && type.endsWith("*");
            }
            long number = ((Number) argument).longValue();
            return switch (type) {
                case "u32" -> number >>> Integer.SIZE == 0;
                case "i32" -> number == (int) number;
                case "u64" -> number >= 0;
                default -> false;
            };
        }
    }

    /** All kernels of a module. */
    static List<KernelDeclaration> in(KernelSources module) {
        String text = String.join("\n", module.files().values());
        return DECLARATION.matcher(text).results().map(found -> of(found, text)).toList();
    }

    /** An argument as the 64 bits that the driver reads. */
    long[] values(Object... arguments) {
        if (arguments.length != parameters.size()) {
            throw new IllegalArgumentException("The kernel %s takes %d arguments, but was given %d"
                    .formatted(name, parameters.size(), arguments.length));
        }
        long[] values = new long[arguments.length];
        for (int i = 0; i < values.length; i++) {
            Parameter parameter = parameters.get(i);
            if (!parameter.takes(arguments[i])) {
                throw new IllegalArgumentException("The kernel %s takes %s as %s, but was given %s"
                        .formatted(name, parameter.name(), parameter.type(), arguments[i]));
            }
            values[i] = arguments[i] instanceof Region region ? region.address() : ((Number) arguments[i]).longValue();
        }
        return values;
    }

    private static KernelDeclaration of(MatchResult found, String text) {
        String name = found.group(3) != null
                ? found.group(3)
                : found.group(2) + first("#define NAME\\(kernel\\) kernel##(\\w+)", text);
        String threads = Character.isDigit(found.group(1).charAt(0))
                ? found.group(1)
                : first("constexpr \\w+ " + found.group(1) + " = (\\d+);", text);
        List<Parameter> parameters = PARAMETER
                .matcher(found.group(4))
                .results()
                .map(parameter -> new Parameter(parameter.group(1), parameter.group(2)))
                .toList();
        return new KernelDeclaration(name, Integer.parseInt(threads), parameters);
    }

    private static String first(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The kernel sources have no line like " + pattern))
                .group(1);
    }
}

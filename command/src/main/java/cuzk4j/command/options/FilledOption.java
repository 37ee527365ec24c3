package cuzk4j.command.options;

import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SampleOptions;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How much of a sample sector holds data. */
public final class FilledOption {
    @Option(
            names = "--filled",
            paramLabel = "PERCENT",
            converter = Percent.class,
            description = "How much of a PoRep or SnapDeals sample holds data (default: 100). The rest is zeros,"
                    + " so 0 is a committed-capacity sector.")
    private int percent = SampleOptions.FULL;

    public int percent() {
        return percent;
    }

    /** Whether it makes a difference to samples of a kind. */
    public static boolean mattersTo(ProofKind kind) {
        return kind == ProofKind.POREP || kind == ProofKind.SNAP;
    }

    static final class Percent implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("(100|\\d\\d?)%?")) {
                throw new TypeConversionException("'" + text + "' is not a whole percentage from 0 to 100");
            }
            return Integer.valueOf(text.replace("%", ""));
        }
    }
}

package cuzk4j.command.options;

import com.google.protobuf.ByteString;
import cuzk4j.command.session.BackendKind;
import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import cuzk4j.groth16.backend.CardId;
import cuzk4j.protocol.Address;
import cuzk4j.server.config.Quantities;
import cuzk4j.support.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Tells picocli how to read our types. The nested classes are for options whose type does not say enough. */
public final class Converters {
    private Converters() {}

    public static void register(CommandLine commands) {
        commands.registerConverter(CircuitId.class, new Parsing<>(Spellings::circuit))
                .registerConverter(ProofKind.class, new Parsing<>(Spellings::kind))
                .registerConverter(SectorSize.class, new Parsing<>(Spellings::size))
                .registerConverter(Path.class, new Parsing<>(Spellings::path))
                .registerConverter(BackendKind.class, new Parsing<>(BackendKind::parse))
                .registerConverter(CardId.class, new Parsing<>(CardId::parse))
                .registerConverter(Address.class, new Parsing<>(Address::parse))
                .registerConverter(Duration.class, new Parsing<>(Quantities::duration));
    }

    /** Shows a parser's refusal as it is worded, without the exception's class. */
    public static class Parsing<T> implements ITypeConverter<T> {
        private final Function<String, T> parser;

        public Parsing(Function<String, T> parser) {
            this.parser = parser;
        }

        @Override
        public final T convert(String text) {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(Text.oneLine(String.valueOf(e.getMessage())));
            }
        }
    }

    public static final class Miner extends Parsing<Long> {
        public Miner() {
            super(Spellings::miner);
        }
    }

    public static final class Sector extends Parsing<Long> {
        public Sector() {
            super(Spellings::sector);
        }
    }

    static final class Randomness extends Parsing<ByteString> {
        Randomness() {
            super(FieldValues::bytes);
        }
    }

    static final class CommR extends Parsing<ByteString> {
        CommR() {
            super(FieldValues::commR);
        }
    }

    static final class CommD extends Parsing<ByteString> {
        CommD() {
            super(FieldValues::commD);
        }
    }
}

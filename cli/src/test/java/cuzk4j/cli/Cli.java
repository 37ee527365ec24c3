package cuzk4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of the command line, inside the test's process. */
public record Cli(int status, String out, String err) {
    static final Path ROOT = Path.of(System.getProperty("cuzk4j.root"));
    static final Path VECTORS = ROOT.resolve("conformance/vectors");
    static final long SEED = 7;

    private static final Supplier<Path> PARAMETERS = Suppliers.memoize(() -> {
        Path directory = ROOT.resolve("cli/target/test-parameters");
        run("setup", "wpost-2k", "--params", directory, "--seed", SEED, "--backend", "cpu")
                .succeeded();
        return directory;
    });

    public static Cli run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.run(
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Cli(status, out.toString(), err.toString());
    }

    /** Runs with the CPU back end and the test parameters. */
    static Cli proving(Object... arguments) {
        return run(Stream.concat(
                        Stream.of(arguments), Stream.of("--backend", "cpu", "--test-params", "--params", parameters()))
                .toArray());
    }

    /** A directory with the files of wpost-2k, the smallest circuit, made once for all tests. */
    static Path parameters() {
        return PARAMETERS.get();
    }

    /** A request that the reference made from really sealed sectors. */
    static Path request(String name) {
        return VECTORS.resolve("requests/" + name + ".json");
    }

    /** Returns the standard output. */
    String succeeded() {
        assertThat(status).as(err).isZero();
        return out;
    }

    /** The pattern's group, in one of doctor's remedies. */
    String remedy(String pattern) {
        Matcher remedy = Pattern.compile("remedy: .*?" + pattern).matcher(out);
        assertThat(remedy.find()).as(out).isTrue();
        return remedy.group(1);
    }

    /** The message must be one for people, with no stack trace. */
    public void failed(int expected, String... words) {
        assertThat(err).contains(words).doesNotContain("\tat ");
        assertThat(status).as(err).isEqualTo(expected);
    }
}

package cuzk4j.cuda.compile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * One module of kernels, as the compiler sees it.
 *
 * @param files the module's {@code .cu} file and every header that it reaches, by name
 */
public record KernelSources(String module, SortedMap<String, String> files) {
    /** The module that only the derivation of a prepared key loads. */
    public static final String PREPARE = "prepare";

    public static final List<String> MODULES =
            List.of("entries", "sort", "ntt", "evaluate", "setup", "g1", "g2", PREPARE);

    private static final Pattern INCLUDE = Pattern.compile("^#include \"([^\"]+)\"", Pattern.MULTILINE);

    public static KernelSources of(String module) {
        return of(module, KernelSources::resource);
    }

    static KernelSources of(String module, UnaryOperator<String> reader) {
        SortedMap<String, String> files = new TreeMap<>();
        collect(module + ".cu", reader, files);
        return new KernelSources(module, files);
    }

    String mainFile() {
        return module + ".cu";
    }

    static List<String> flags(int architecture) {
        return List.of("--gpu-architecture=sm_" + architecture, "--std=c++17", "--device-as-default-execution-space");
    }

    /** The compiled module's name. It changes with any source, header, flag or compiler, so none is found stale. */
    public String cubinName(int architecture, CudaVersion compiler) {
        try {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest((flags(architecture) + "\0" + files).getBytes(UTF_8));
            return "%s-sm_%s-%s-nvrtc%s.cubin"
                    .formatted(module, architecture, HexFormat.of().formatHex(digest, 0, 12), compiler);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String resource(String name) {
        try (InputStream in = KernelSources.class.getResourceAsStream("/cuzk4j/cuda/kernels/" + name)) {
            if (in == null) {
                throw new IllegalStateException("The kernel source " + name + " is missing from this build");
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void collect(String name, UnaryOperator<String> reader, SortedMap<String, String> files) {
        if (!files.containsKey(name)) {
            String text = reader.apply(name);
            files.put(name, text);
            INCLUDE.matcher(text).results().forEach(include -> collect(include.group(1), reader, files));
        }
    }
}

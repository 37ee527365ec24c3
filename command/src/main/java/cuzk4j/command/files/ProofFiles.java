package cuzk4j.command.files;

import cuzk4j.groth16.Proof;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A proof on disk: its raw bytes, or any text that holds it in hex or base64, such as grpcurl's answer or what
 * lotus-bench and cuzk-bench print.
 */
public final class ProofFiles {
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern CONTROL = Pattern.compile("[\\x00-\\x08\\x0e-\\x1a]");

    /** A word that is long enough for one partition. The second group is what cuzk-bench puts for the rest. */
    private static final Pattern ENCODED = Pattern.compile("([A-Za-z0-9+/]{" + Proof.BYTES * 4 / 3 + ",})(\\.\\.\\.)?");

    private ProofFiles() {}

    /** The bytes may still have any length. */
    public static byte[] read(Path file) throws IOException {
        byte[] content = InputFiles.read(file, "a proof", MOST_BYTES);
        String text = new String(content, StandardCharsets.ISO_8859_1);
        List<MatchResult> words = words(text);
        if (words.isEmpty()) {
            // base64 and xxd break their lines.
            words = words(text.replaceAll("\\s", ""));
        }
        if (words.isEmpty()) {
            if (content.length % Proof.BYTES == 0 || CONTROL.matcher(text).find()) {
                return content;
            }
            throw new IOException(file + " is text, but holds no proof in hex or base64");
        }
        if (words.stream().map(MatchResult::group).distinct().count() > 1) {
            throw new IOException(file + " holds several long values. Give a file with one proof, after the request");
        }
        if (words.getFirst().group(2) != null) {
            throw new IOException(file + " holds only the start of a proof, as cuzk-bench prints it."
                    + " cuzk4j prove --addr saves the whole one");
        }
        return decode(file, words.getFirst().group(1));
    }

    private static List<MatchResult> words(String text) {
        return ENCODED.matcher(text).results().toList();
    }

    private static byte[] decode(Path file, String word) throws IOException {
        String digits = word.replaceFirst("^0x", "");
        try {
            return digits.chars().allMatch(HexFormat::isHexDigit)
                    ? HexFormat.of().parseHex(digits)
                    : Base64.getDecoder().decode(word);
        } catch (IllegalArgumentException e) {
            throw new IOException(file + ": the proof's text is cut short", e);
        }
    }
}

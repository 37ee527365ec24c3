package cuzk4j.command.options;

import cuzk4j.filecoin.model.CircuitId;
import cuzk4j.filecoin.model.ProofKind;
import cuzk4j.filecoin.model.SectorSize;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Filecoin's names as we, Lotus, Curio, cuzk and the protocol write them. Each method throws an {@link
 * IllegalArgumentException} that says what to write instead.
 */
public final class Spellings {
    private static final Pattern CIRCUIT = Pattern.compile("(.+)[-_](\\d+[a-zA-Z]*)");
    private static final Pattern PROOF_NAME = Pattern.compile(
            "(?:Registered(?:Seal|PoSt|Update)Proof[_:]+)?StackedDrg(?<post>Window|Winning)?(?<size>\\d+[KMG]iB)(?<family>V\\w+)");

    private Spellings() {}

    /** Case, hyphens and underscores do not count. */
    public static ProofKind kind(String text) {
        return switch (text.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "")) {
            case "porep", "porepc2", "c2", "commit2", "sealcommit", "sealcommit2", "porepsealcommit" -> ProofKind.POREP;
            case "snap", "snapupdate", "snapdeals", "snapdealsupdate", "snapprove" -> ProofKind.SNAP;
            case "update", "updateprove", "pr2", "provereplicaupdate2" -> ProofKind.SNAP;
            case "wpost", "wdpost", "wdp", "window", "windowpost", "windowpostpartition" -> ProofKind.WINDOW_POST;
            case "winning", "winpost", "wnp", "winningpost" -> ProofKind.WINNING_POST;
            case "all" -> throw new IllegalArgumentException("leave out --kinds to have all of them");
            case "post" -> throw new IllegalArgumentException("there are two kinds of PoSt: write wpost or winning");
            default -> ProofKind.parse(text);
        };
    }

    /** {@code 32g}, {@code 32GiB}, {@code 32GB} or the bytes. As in Lotus, every unit is a power of two. */
    public static SectorSize size(String text) {
        String brief = text.toLowerCase(Locale.ROOT).replace(" ", "").replaceFirst("i?b$", "");
        return Stream.of(SectorSize.values())
                .filter(size -> brief.equals(size.id()) || brief.equals(Long.toString(size.bytes())))
                .findAny()
                .orElseGet(() -> SectorSize.parse(text));
    }

    /** A kind and a size, or the name of the circuit's parameter file. */
    public static CircuitId circuit(String text) {
        Optional<CircuitId> ofFile = CircuitId.all().stream()
                .filter(id -> text.contains(id.fileStem()))
                .findAny();
        if (ofFile.isPresent()) {
            return ofFile.get();
        }
        Matcher parts = CIRCUIT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "unknown circuit '" + text + "': expected a kind and a size, such as porep-32g");
        }
        return new CircuitId(kind(parts.group(1)), size(parts.group(2)));
    }

    /** The chain's number, its name in Go or Rust, or a sector size for the proof that providers use today. */
    public static long registeredProof(ProofKind kind, String text) {
        if (text.matches("\\d{1,3}")) {
            return Long.parseLong(text);
        }
        Matcher name = PROOF_NAME.matcher(text);
        if (!name.matches()) {
            return new CircuitId(kind, size(text)).defaultRegisteredProof();
        }
        String family = Optional.ofNullable(name.group("post")).orElse("") + name.group("family");
        int index = switch (kind) {
            case POREP ->
                List.of("V1", "V1_1", "V1_1_Feat_SyntheticPoRep", "V1_2_Feat_NiPoRep")
                        .indexOf(family.replace("NonInteractive", "Ni"));
            case SNAP -> List.of("V1").indexOf(family);
            case WINNING_POST -> List.of("WinningV1").indexOf(family);
            // The proofs of WindowPoSt are numbered after WinningPoSt's. Rust's V1_2 is Go's V1_1.
            case WINDOW_POST -> List.of("", "WindowV1", "WindowV1_1").indexOf(family.replace("V1_2", "V1_1"));
        };
        if (index < 0) {
            throw new IllegalArgumentException("'" + text + "' is not a proof of " + kind.displayName());
        }
        List<SectorSize> sizes = List.of(SectorSize.values());
        return (long) index * sizes.size() + sizes.indexOf(size(name.group("size")));
    }

    /** {@code 1000}, {@code f01000} or {@code t01000}. */
    public static long miner(String text) {
        if (text.matches("[ft][1-4][a-z0-9]{9,}")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not an ID address; lotus state lookup gives the miner's, such as f01000");
        }
        return unsigned(text.replaceFirst("^[fFtT]0(?=.)", ""), text, "a miner, such as 1000 or f01000");
    }

    public static long sector(String text) {
        return unsigned(text, text, "a sector's number");
    }

    private static long unsigned(String digits, String text, String what) {
        try {
            return Long.parseUnsignedLong(digits);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not " + what, e);
        }
    }

    /** A shell leaves the tilde of {@code --params=~/params} alone, and makes an unset variable an empty word. */
    public static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty; is a variable not set?");
        }
        if (text.matches("(?s)([\"']).*\\1")) {
            throw new IllegalArgumentException(
                    "the quotes around " + text + " would be part of the path; leave them out");
        }
        if (text.endsWith("\r")) {
            throw new IllegalArgumentException("the path ends in a carriage return; save its file with Unix line ends");
        }
        String home = System.getenv("HOME");
        return (text + "/").startsWith("~/") && home != null ? Path.of(home, text.substring(1)) : Path.of(text);
    }
}

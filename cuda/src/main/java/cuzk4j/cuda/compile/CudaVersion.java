package cuzk4j.cuda.compile;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of CUDA, such as 12.8: that of a compiler, or the latest that a driver knows. */
public record CudaVersion(int major, int minor) implements Comparable<CudaVersion> {
    private static final Pattern FORM = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})");

    public static CudaVersion parse(String text) {
        Matcher match = FORM.matcher(text);
        if (!match.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a version of CUDA, such as 12.8");
        }
        return new CudaVersion(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)));
    }

    /** A driver loads the cubins of every compiler up to the end of its own major version. */
    boolean loadsCubinsOf(CudaVersion compiler) {
        return compiler.major <= major;
    }

    @Override
    public int compareTo(CudaVersion other) {
        return Comparator.comparingInt(CudaVersion::major)
                .thenComparingInt(CudaVersion::minor)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}

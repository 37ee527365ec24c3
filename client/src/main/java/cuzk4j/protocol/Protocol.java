package cuzk4j.protocol;

import com.google.common.base.Enums;
import cuzk.control.v1.DaemonStatus;
import cuzk.control.v1.FailureCause;
import cuzk.control.v1.ProblemReport;
import io.grpc.Metadata;
import java.util.Locale;
import java.util.Optional;

/** The parts of the protocol that the {@code .proto} files cannot state. */
public final class Protocol {
    /** As in Curio's client. */
    public static final int MAX_MESSAGE_BYTES = 256 << 20;

    /** The health check's name that also says NOT_SERVING during a pause. The others do not, since PoSt goes on. */
    public static final String SEALING = "sealing";

    /** cuzk's messages have no field for a failure's cause, so it travels in a trailer, which cuzk's clients ignore. */
    private static final Metadata.Key<String> CAUSE = Metadata.Key.of("cuzk4j-cause", Metadata.ASCII_STRING_MARSHALLER);

    private Protocol() {}

    /** As {@code /health} spells it. */
    public static String word(DaemonStatus.Health health) {
        return health.name().replace("HEALTH_", "").toLowerCase(Locale.ROOT);
    }

    /** A problem's title, with its miner and, in the reader's time zone, when it began. */
    public static String headline(ProblemReport problem) {
        return problem.getTitle()
                + (problem.getMinerId() == 0 ? "" : ", miner f0" + Long.toUnsignedString(problem.getMinerId()))
                + (problem.getSince() == 0
                        ? ""
                        : String.format(Locale.ROOT, ", since %tF %<tT %<tZ", 1000 * problem.getSince()));
    }

    public static Metadata trailers(FailureCause cause) {
        Metadata trailers = new Metadata();
        trailers.put(CAUSE, cause.name());
        return trailers;
    }

    /** Empty if the trailers name no cause, or one that this version does not know. */
    public static Optional<FailureCause> cause(Metadata trailers) {
        return Enums.getIfPresent(FailureCause.class, String.valueOf(trailers.get(CAUSE)))
                .toJavaUtil();
    }
}
